// Two ways to stop waiting.

/** Resolves after `millis`, or as soon as `sooner` settles. It leaves no timer to keep Node.js running. */
export function delay(millis: number, sooner: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, millis);
    const end = (): void => resolve(clearTimeout(timer));
    sooner.then(end, end);
  });
}

/** Settles as `work` does, unless `signal` aborts first. */
export function abortable<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
