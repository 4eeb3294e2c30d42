import type { User } from "../runner/request.js";
import { HttpError, notFound } from "./errors.js";
import type { Action, Allow, Subject } from "./service.js";

/** What one user may do to one thread. `allow` is asked once for each action. */
export class Permits {
  private readonly allow: Allow | undefined;
  private readonly user: User | undefined;
  private readonly subject: Subject;
  private readonly known = new Map<Action, Promise<boolean>>();

  /** There is no user on a server with no `auth`, where all is allowed. */
  constructor(allow: Allow | undefined, user: User | undefined, subject: Subject) {
    this.allow = allow;
    this.user = user;
    this.subject = subject;
  }

  may(action: Action): Promise<boolean> {
    if (!this.known.has(action)) this.known.set(action, this.ask(action));
    return this.known.get(action)!;
  }

  /** One who may not read a thread is not told that it exists. */
  async require(action: Action): Promise<void> {
    if (await this.may(action)) return;
    if (!this.subject.namespace && !(await this.may("read"))) throw notFound("thread");
    throw new HttpError(403, "forbidden", `You may not ${action} here`);
  }

  private async ask(action: Action): Promise<boolean> {
    const { allow, user, subject } = this;
    if (!user) return true;
    // Anything but `true`, such as the user's record or a forgotten `return`, is a refusal.
    return allow ? ((await allow(user, action, { ...subject })) as unknown) === true : subject.owner === user.id;
  }
}
