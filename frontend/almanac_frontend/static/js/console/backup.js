import { button, byId, download } from "../dom.js";
import { file, runTask } from "./api.js";
import { onSubmit, workIn } from "./parts.js";

export function mountBackup({ loadEvents }) {
  const [form, run] = [byId("restore"), workIn("backup")];

  const restore = (force = false) =>
    run(
      "Sending the backup",
      async (report) => {
        const body = new FormData(form);
        body.append("force", force);
        const summary = await runTask("POST", "restore", body, report);
        await loadEvents();
        return `Restored. ${summary}`;
      },
      (error) => error.code === "would_lose" && button("Replace it all the same", () => restore(true)),
    );

  onSubmit(form, restore);
  byId("get-backup").addEventListener("click", () =>
    run("Packing everything", async () => {
      const now = new Date().toISOString().slice(0, 16).replace(/\D/g, "-");
      download(await file("organiser/backup"), `almanac-${now}.zip`);
      return "The backup is in your downloads.";
    }),
  );
}
