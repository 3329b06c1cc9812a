// Keeps the browser's address up to date. Safari throws at the hundredth change within 30 seconds, so after a
// burst the changes are spaced out, and only the latest is made.

const BURST = 30;
const GAP_MILLIS = 500;

export class Address {
  private waiting?: { link: string; isNewEntry: boolean };
  private timer?: number;
  /** When the changes so far would have ended, had they all been spaced out. */
  private paidUntil = 0;

  /** The part from the `#` on. What was still to be written is dropped, since the user has gone elsewhere. */
  take(): string {
    this.waiting = undefined;
    // `location.hash` hides a `#` that has nothing after it.
    return location.href.match(/#.*/s)?.[0] ?? "";
  }

  /** With `isNewEntry`, the Back button leads to the address that was there before. */
  write(link: string, isNewEntry: boolean): void {
    this.waiting = { link, isNewEntry: isNewEntry || !!this.waiting?.isNewEntry };
    clearTimeout(this.timer);
    const wait = this.paidUntil - performance.now() - BURST * GAP_MILLIS;
    if (wait > 0) this.timer = setTimeout(() => this.flush(), wait);
    else this.flush();
  }

  private flush(): void {
    const { waiting } = this;
    this.waiting = undefined;
    if (!waiting || waiting.link === location.hash) return;
    this.paidUntil = Math.max(this.paidUntil, performance.now()) + GAP_MILLIS;
    history[waiting.isNewEntry ? "pushState" : "replaceState"](null, "", waiting.link);
  }
}
