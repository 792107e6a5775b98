import { type FormEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { create } from "zustand";
import { type Failure, toFailure } from "../../shared/failure.ts";
import { Banner, Button, failureText, Spinner } from "./controls.tsx";
import { Brief } from "./long-text.tsx";

interface DialogStore {
  dialog?: ReactNode;
  /** Those that detours have left, the latest first. */
  behind: ReactNode[];
  opened: number;
}

export const useDialog = create<DialogStore>(() => ({ behind: [], opened: 0 }));

export const showDialog = (dialog: ReactNode, behind: ReactNode[] = []): void =>
  useDialog.setState(({ opened }) => ({ dialog, behind, opened: opened + 1 }));

/** Closing it brings back, afresh, the dialog that is open now. */
export function showDetour(detour: ReactNode): void {
  const { dialog, behind } = useDialog.getState();
  showDialog(detour, [dialog, ...behind]);
}

export function closeDialog(): void {
  const [previous, ...behind] = useDialog.getState().behind;
  showDialog(previous, behind);
}

export const closeAllDialogs = (): void => showDialog(undefined);

export function DialogHost() {
  const { dialog, opened } = useDialog();
  return <div key={opened}>{dialog}</div>;
}

interface Props {
  title: string;
  /** A fitted dialog is wide but only as tall as its content. A bare dialog has no heading, and closes on a click outside it. */
  shape?: "wide" | "fitted" | "bare";
  /** While set, Escape does not close it. */
  holdsWork?: boolean;
  onClose?(): void;
  children: ReactNode;
}

export function Dialog({ title, shape, holdsWork, onClose = closeDialog, children }: Props) {
  return (
    <ModalOverlay
      className={`overlay ${shape ?? ""}`}
      isOpen
      isDismissable={shape === "bare"}
      isKeyboardDismissDisabled={holdsWork}
      onOpenChange={onClose}
    >
      <Modal className="modal">
        <AriaDialog className="stack fill" aria-label={title}>
          {shape !== "bare" && (
            <Heading slot="title" className="modal-title">
              <Brief text={title} longest={shape ? 90 : 70} />
            </Heading>
          )}
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

export const DialogBar = ({ hint, children }: { hint?: string; children: ReactNode }) => (
  <div className="bottom-bar line">
    <span className="fill clip dim" title={hint}>
      {hint}
    </span>
    {children}
  </div>
);

interface FormProps extends Props {
  action: string;
  hint?: string;
  disabled?: boolean;
  /** The dialog closes when this succeeds, and shows the failure if not. */
  onSubmit(): unknown;
  /** Called if the dialog is closed while `onSubmit` is still at work. */
  onAbandon?(): unknown;
  remedy?(failure: Failure, retry: () => void): ReactNode;
}

export function FormDialog({ action, hint, disabled, onSubmit, onAbandon, remedy, children, ...props }: FormProps) {
  const [failure, setFailure] = useState<Failure>();
  const [busy, setBusy] = useState(false);
  const abandon = useRef<FormProps["onAbandon"]>(undefined);
  useEffect(() => () => void abandon.current?.(), []);

  async function submit(event?: FormEvent): Promise<void> {
    event?.preventDefault();
    setFailure(undefined);
    const { opened } = useDialog.getState();
    setBusy(true);
    abandon.current = onAbandon;
    try {
      await Promise.try(onSubmit).finally(() => {
        abandon.current = undefined;
      });
      if (useDialog.getState().opened === opened) closeDialog();
    } catch (error) {
      setFailure(toFailure(error));
      setBusy(false);
    }
  }

  /** Some systems open a drop-down on Enter, which would leave a form that is only a choice with no plain key. */
  function submitOnKey(event: KeyboardEvent): void {
    const isOnChoice = props.shape !== "wide" && (event.target as Element).matches("select:not(:open)");
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || isOnChoice)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!disabled && !busy && !event.repeat) void submit();
  }

  return (
    <Dialog {...props}>
      <form
        className="stack fill"
        onSubmit={submit}
        onInput={() => setFailure(undefined)}
        onKeyDownCapture={submitOnKey}
      >
        <div className={props.shape === "wide" ? "stack fill" : "modal-body scroll"}>{children}</div>
        {failure && (
          <Banner tone="bad" text={failureText(failure)}>
            {remedy?.(failure, submit)}
          </Banner>
        )}
        <DialogBar hint={hint}>
          {busy && <Spinner />}
          <Button onClick={closeDialog}>Cancel</Button>
          <Button look="primary" type="submit" disabled={disabled || busy}>
            {action}
          </Button>
        </DialogBar>
      </form>
    </Dialog>
  );
}
