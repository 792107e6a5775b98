import { type MouseEvent, useRef } from "react";
import { Menu, MenuItem, Popover } from "react-aria-components";
import { create } from "zustand";
import { reporting } from "./toasts.tsx";

export interface Action {
  label: string;
  keys?: string;
  /** Other words by which the palette finds it. */
  also?: string;
  /** A line parts it from a neighbour in another group. */
  group?: string;
  run(): unknown;
}

export const useMenu = create<{ menu?: { x: number; y: number; actions: Action[] } }>(() => ({}));

/** At the pointer for a right click, and under the button otherwise. */
export function showMenu(event: MouseEvent, actions: Action[]): void {
  event.preventDefault();
  event.stopPropagation();
  const { left, bottom } = event.currentTarget.getBoundingClientRect();
  const place = event.type === "contextmenu" ? { x: event.clientX, y: event.clientY } : { x: left, y: bottom + 2 };
  if (actions.length > 0) useMenu.setState({ menu: { ...place, actions } });
}

export function MenuHost() {
  const menu = useMenu((store) => store.menu);
  const anchor = useRef<HTMLDivElement>(null);
  const close = (): void => useMenu.setState({ menu: undefined });
  return (
    <>
      <div ref={anchor} style={{ position: "fixed", left: menu?.x, top: menu?.y }} />
      {menu && (
        <Popover
          aria-label="Actions"
          isOpen
          onOpenChange={close}
          triggerRef={anchor}
          placement="bottom start"
          offset={0}
        >
          <Menu className="menu" aria-label="Actions" autoFocus="first" onClose={close}>
            {menu.actions.map(({ label, keys, group, run }, at, all) => (
              <MenuItem
                key={label}
                className={`menu-item line ${at > 0 && group !== all[at - 1]?.group ? "parted" : ""}`}
                textValue={label}
                onAction={() => reporting(run)}
              >
                {label}
                <kbd>{keys}</kbd>
              </MenuItem>
            ))}
          </Menu>
        </Popover>
      )}
    </>
  );
}
