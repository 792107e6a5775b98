// Long addresses are alike at the start and differ at the end, so these give up the middle.
import { useState } from "react";

const TAIL = 18;
const LONGEST_TAIL = 26;
const NO_BREAK = "\u2060";

/** On one line, as much as fits. */
export function Address({ text, className = "" }: { text: string; className?: string }) {
  // The name and the key stay whole if they can.
  const name = text.lastIndexOf(".", text.endsWith("]") ? text.lastIndexOf("[") : undefined) + 1;
  const split = text.length - name <= LONGEST_TAIL ? name : Math.max(0, text.length - TAIL);
  return (
    <span className={`address mono ${className}`} title={text}>
      <span className="clip">{text.slice(0, split)}</span>
      <span className="clip tail">
        <bdi>{text.slice(split)}</bdi>
      </span>
    </span>
  );
}

const NAME_END = 12;

/** One name among the children of a flex line. */
export function Name({ text }: { text: string }) {
  if (text.length <= 2 * NAME_END) return <span className="clip">{text}</span>;
  return (
    <>
      <span className="clip name-start">{text.slice(0, -NAME_END)}</span>
      <span className="name-end">{text.slice(-NAME_END)}</span>
    </>
  );
}

/** Wrapping text whose overlong words are cut short, until the user asks for them. */
export function Brief({ text, longest = 90 }: { text: string; longest?: number }) {
  const [shownWhole, setShownWhole] = useState<string>();
  const kept = Math.floor(longest * 0.4);
  const brief = text.replace(/\S+/g, (word) =>
    word.length > longest ? `${word.slice(0, kept)}…${NO_BREAK}${word.slice(-kept)}` : word,
  );
  if (brief === text) return text;
  const isWhole = shownWhole === text;
  return (
    <>
      {isWhole ? text : brief}{" "}
      <button type="button" className="pill" onClick={() => setShownWhole(isWhole ? undefined : text)}>
        {isWhole ? "less" : "in full"}
      </button>
    </>
  );
}

/** Paths differ at the end, so this gives up the start. */
export const Path = ({ text, className = "" }: { text: string | undefined; className?: string }) => (
  <span className={`clip path ${className}`}>
    <bdi>{text}</bdi>
  </span>
);
