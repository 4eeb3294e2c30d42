/** Repeats some work, with a pause after each time. Of failures in a row, only the first is told. */
export class Poll {
  private isStopped = false;
  private isHurried = false;
  private wake: (() => void) | undefined;
  private readonly running: Promise<void>;

  constructor(ms: number, work: () => Promise<void>, onError: (error: unknown) => void) {
    this.running = this.repeat(ms, work, onError);
  }

  private async repeat(ms: number, work: () => Promise<void>, onError: (error: unknown) => void): Promise<void> {
    for (let isFailing = false; !this.isStopped;) {
      this.isHurried = false;
      const began = performance.now();
      isFailing = await work().then(
        () => false,
        (error: unknown) => (isFailing || onError(error), true),
      );
      // However it is hurried, it takes no more than half of the time.
      await this.pause(Math.min(performance.now() - began, ms), () => this.isStopped);
      await this.pause(ms, () => this.isHurried);
    }
  }

  private async pause(ms: number, isCutShort: () => boolean): Promise<void> {
    if (isCutShort()) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.wake = () => isCutShort() && (clearTimeout(timer), resolve());
    });
  }

  hurry(): void {
    this.isHurried = true;
    this.wake?.();
  }

  stop(): Promise<void> {
    this.isStopped = true;
    this.hurry();
    return this.running;
  }
}
