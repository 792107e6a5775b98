import { type Preferences, type SettingsView, VERSIONS_KEPT } from "../../shared/api/settings.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useQuery } from "../engine/use-query.ts";
import { Banner, Button, SelectField } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { HistoryStorage } from "./history-storage.tsx";
import "./settings.css";

const RETENTIONS = [20, 50, VERSIONS_KEPT, 1000];

function Sections({ settings: { preferences, trusted }, onChanged }: { settings: SettingsView; onChanged(): void }) {
  const { theme = "", defaultCli = "", versionsKept = VERSIONS_KEPT } = preferences;
  const change = (action: () => Promise<void>): Promise<void> => reporting(() => action().finally(onChanged));
  const prefer = (changed: Preferences): Promise<void> =>
    change(async () => {
      await engine.setPreferences(changed);
      if ("theme" in changed) desktop.setTheme(changed.theme);
    });
  return (
    <div className="settings scroll">
      <section aria-label="General">
        <div className="line">
          <SelectField
            label="Theme"
            value={theme}
            options={[
              ["", "As the system"],
              ["light", "Light"],
              ["dark", "Dark"],
            ]}
            onChange={(chosen) => prefer({ theme: (chosen || undefined) as Preferences["theme"] })}
          />
          <SelectField
            label="CLI, where a root's files point to neither"
            value={defaultCli}
            options={[
              ["", "Ask me"],
              ["terraform", "Terraform"],
              ["tofu", "OpenTofu"],
            ]}
            onChange={(chosen) => prefer({ defaultCli: (chosen || undefined) as Preferences["defaultCli"] })}
          />
        </div>
      </section>
      <section aria-label="Trusted folders">
        <h3>Trusted folders</h3>
        <p className="dim">
          {trusted.length > 0
            ? "Terraform may run in these, and in every folder inside them."
            : "None yet. You are asked before Terraform first runs in a folder."}
        </p>
        {trusted.map((path) => (
          <div key={path} className="line">
            <span className="fill mono prose">{path}</span>
            <Button aria-label={`Revoke trust in ${path}`} onClick={() => change(() => engine.revokeTrust({ path }))}>
              Revoke
            </Button>
          </div>
        ))}
      </section>
      <section aria-label="History">
        <h3>History</h3>
        <SelectField
          label="Each state keeps, from its next write on"
          value={String(versionsKept)}
          options={[...new Set([...RETENTIONS, versionsKept])].map((count) => [
            String(count),
            `Its newest ${count} backups and written versions`,
          ])}
          onChange={(count) => prefer({ versionsKept: Number(count) })}
        />
        <HistoryStorage />
      </section>
    </div>
  );
}

export function SettingsDialog() {
  const { value: settings, failure, again } = useQuery("settings", undefined);
  return (
    <Dialog title="Settings">
      {failure && <Banner tone="bad" text={failure.message} />}
      {settings && <Sections settings={settings} onChanged={again} />}
      <DialogBar hint="Changes are saved at once.">
        <Button onClick={closeDialog}>Close</Button>
      </DialogBar>
    </Dialog>
  );
}
