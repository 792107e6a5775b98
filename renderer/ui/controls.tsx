import { CircleX, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Tally } from "../../shared/api/overview.ts";
import type { Failure } from "../../shared/failure.ts";
import { describeLock, formatCount } from "../../shared/words.ts";
import { Brief } from "./long-text.tsx";

export type Tone = "plain" | "accent" | "good" | "bad" | "warn";

export function Button({ look = "", ...props }: ComponentProps<"button"> & { look?: "primary" | "danger" | "" }) {
  return <button type="button" className={`button ${look}`} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  className = "",
  ...props
}: ComponentProps<"button"> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...props}>
      <Icon />
    </button>
  );
}

export const Pill = ({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`pill ${tone}`}>{children}</span>
);

export const Spinner = () => <LoaderCircle className="spin" aria-label="Working" />;

export function TextField({
  label,
  onChange,
  ...props
}: Omit<ComponentProps<"input">, "onChange"> & { label: string; onChange(text: string): void }) {
  return (
    <label className="field">
      <span>{label}</span>
      <input className="input mono" onChange={({ target }) => onChange(target.value)} {...props} />
    </label>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: readonly (readonly [value: string, text: string])[];
  autoFocus?: boolean;
  onChange(value: string): void;
}

export function SelectField({ label, options, onChange, ...props }: SelectProps) {
  return (
    <label className="field fill">
      <span>{label}</span>
      <select className="input" onChange={({ target }) => onChange(target.value)} {...props}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export const Quote = ({ text }: { text: string }) => <pre className="quote code mono">{text}</pre>;

export function Empty({
  icon: Icon,
  title,
  text,
  quote,
  children,
}: {
  icon?: LucideIcon;
  title?: string;
  text?: string;
  /** A program's own words, or commands to run. */
  quote?: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      {Icon && <Icon />}
      {title && <h3>{title}</h3>}
      {text && <p className="prose">{text}</p>}
      {children && <div className="line">{children}</div>}
      {quote && <Quote text={quote} />}
    </div>
  );
}

export function Loading({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="empty" role="status">
      <Spinner />
      <p>{text}</p>
      {children}
    </div>
  );
}

interface BannerProps {
  tone?: Tone;
  text: string;
  /** All but the first line waits behind "Details". */
  folded?: boolean;
  children?: ReactNode;
}

export function Banner({ tone = "warn", text, folded, children }: BannerProps) {
  const [headline = "", ...details] = folded ? text.split("\n") : [text];
  return (
    <div className={`banner line ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {tone === "bad" ? <CircleX /> : tone !== "plain" && <TriangleAlert />}
      <div className="fill prose">
        <Brief text={headline} longest={160} />
        {details.length > 0 && (
          <details>
            <summary>Details</summary>
            {details.join("\n")}
          </details>
        )}
      </div>
      {children}
    </div>
  );
}

export const failureText = ({ message, lock }: Failure): string =>
  lock ? `${message} ${describeLock(lock)}` : message;

export function TallyText({ tally: { added, changed, removed }, whenNone }: { tally: Tally; whenNone?: string }) {
  return (
    <span
      className="line"
      style={{ flex: "none", gap: 5 }}
      title={`${added} added, ${changed} changed, ${removed} removed`}
    >
      {added + changed + removed === 0 && <span className="dim">{whenNone}</span>}
      {added > 0 && <span className="good">+{formatCount(added)}</span>}
      {changed > 0 && <span className="warn">~{formatCount(changed)}</span>}
      {removed > 0 && <span className="bad">−{formatCount(removed)}</span>}
    </span>
  );
}
