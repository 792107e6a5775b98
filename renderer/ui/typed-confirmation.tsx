export function TypedConfirmation({
  word,
  onChange,
  ...props
}: {
  word: string | undefined;
  value: string;
  autoFocus?: boolean;
  onChange(text: string): void;
}) {
  return (
    word !== undefined && (
      <label className="line">
        <span className="typed-word">
          Type <strong className="mono">{word}</strong> to confirm
        </span>
        <input
          className="input mono"
          style={{ width: 160 }}
          onChange={({ target }) => onChange(target.value)}
          {...props}
        />
      </label>
    )
  );
}
