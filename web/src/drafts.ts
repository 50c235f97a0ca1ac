const PREFIX = "proctor:";
const followers = new Map<string, (text: string | null) => void>();

addEventListener("storage", ({ key, newValue }) => followers.get(key ?? "")?.(newValue));

/** What was typed outlasts a reload, where the browser allows it. */
export const drafts = {
  get(key: string): string | null {
    try {
      return localStorage.getItem(PREFIX + key);
    } catch {
      return null;
    }
  },
  set(key: string, text: string | null): void {
    try {
      if (text === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, text);
    } catch {
      // Storage is full or turned off; the editor still has the text.
    }
  },
  /** Another tab's edits are taken up at once, so that a stale tab never writes over them. */
  follow(key: string, adopt: (text: string | null) => void): void {
    followers.set(PREFIX + key, adopt);
  },
};

/** Keeps the text of `control` as a draft. */
export function remembered(control: HTMLTextAreaElement, key: string): HTMLTextAreaElement {
  const adopt = (text: string | null) => (control.value = text ?? control.defaultValue);
  adopt(drafts.get(key));
  drafts.follow(key, adopt);
  control.addEventListener("input", () => drafts.set(key, control.value));
  return control;
}
