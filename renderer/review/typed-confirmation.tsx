export function TypedConfirmation({
  word,
  value,
  onChange,
}: {
  word: string | undefined;
  value: string;
  onChange(text: string): void;
}) {
  return (
    word !== undefined && (
      <label className="line">
        <span>
          Type <strong className="mono">{word}</strong> to confirm
        </span>
        <input
          className="input mono"
          style={{ width: 160 }}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
    )
  );
}
