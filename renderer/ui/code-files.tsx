import { Button } from "./controls.tsx";
import { copy } from "./copy.ts";

export function CodeFiles({ files }: { files: readonly { name: string; about?: string; text: string }[] }) {
  return (
    <div className="fill scroll">
      {files.map(({ name, about, text }) => (
        <section key={name} aria-label={name}>
          <div className="code-heading line">
            <strong className="clip">{name}</strong>
            <span className="fill clip dim">{about}</span>
            <Button onClick={() => copy(text, "the code")}>Copy</Button>
          </div>
          <pre className="code mono">{text}</pre>
        </section>
      ))}
    </div>
  );
}
