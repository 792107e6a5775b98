// Asks before anything encrypted is stored in plain text. It opens over whatever dialog made the request.

import { create } from "zustand";
import { Button } from "./controls.tsx";
import { Dialog, DialogBar } from "./dialog.tsx";

const useQuestion = create<{ question?: { text: string; answer(isAccepted: boolean): void } }>(() => ({}));

export const isAskingAboutExposure = (): boolean => useQuestion.getState().question !== undefined;

export function confirmExposure(text: string): Promise<boolean> {
  useQuestion.getState().question?.answer(false);
  return new Promise((resolve) => {
    const answer = (isAccepted: boolean): void => {
      useQuestion.setState({ question: undefined });
      resolve(isAccepted);
    };
    useQuestion.setState({ question: { text, answer } });
  });
}

export function ExposureHost() {
  const { question } = useQuestion();
  if (!question) return null;
  return (
    <Dialog title="Store this without encryption?" onClose={() => question.answer(false)}>
      <div className="modal-body scroll">
        <p className="prose">{question.text}</p>
        <p className="dim">Whoever can read it there, or in a backup of it, needs no key.</p>
      </div>
      <DialogBar>
        <Button autoFocus onClick={() => question.answer(false)}>
          Keep it encrypted
        </Button>
        <Button look="danger" onClick={() => question.answer(true)}>
          Store in plain text
        </Button>
      </DialogBar>
    </Dialog>
  );
}
