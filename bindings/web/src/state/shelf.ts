// The games that have left the table. They are stored as links, so that every later release can open them.

import { continues } from "../games";
import * as link from "./link";
import type { State } from "./state";

const KEY = "inarow earlier games";
const MOST_GAMES = 40;

interface Entry {
  link: string;
  /** Missing if a later release wrote the link. */
  state?: State;
}

function entryOf(text: string): Entry {
  try {
    return { link: text, state: link.read(text) };
  } catch {
    return { link: text };
  }
}

export class Shelf {
  /** The latest first. */
  private entries: Entry[] = [];

  constructor() {
    this.load();
  }

  get games(): State[] {
    return this.entries.flatMap(({ state }) => state ?? []);
  }

  /** A game takes the place of its own beginnings. */
  add(state: State): void {
    this.load();
    const others = this.entries.filter((old) => !old.state || !continues(state.record, old.state.record));
    this.entries = [{ link: link.write(state), state }, ...others].slice(0, MOST_GAMES);
    this.save();
  }

  clear(): void {
    this.entries = [];
    this.save();
  }

  /** Another tab may have added some. */
  private load(): void {
    const known = new Map(this.entries.map((entry) => [entry.link, entry]));
    withStorage((storage) => {
      const links = storage.getItem(KEY)?.split("\n").filter(Boolean);
      if (links) this.entries = links.map((text) => known.get(text) ?? entryOf(text));
    });
  }

  private save(): void {
    withStorage((storage) => storage.setItem(KEY, this.entries.map((entry) => entry.link).join("\n")));
  }
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Where the user has blocked storage, the games are kept until the page is closed.
  }
}
