// Who may use the support desk. This is only a demonstration: a user's token is their name. Check a session or a JWT in yours.
import type { Action, Subject } from "graphc/server";

export interface DeskUser {
  id: string;
  isStaff: boolean;
}

const USERS: readonly DeskUser[] = [
  { id: "ada", isStaff: false },
  { id: "bob", isStaff: false },
  { id: "sam", isStaff: true },
];

export default function auth(request: Request): DeskUser | undefined {
  return USERS.find(({ id }) => request.headers.get("authorization") === `Bearer ${id}`);
}

/** Customers have their own threads. Staff read all of them and answer their questions, but nobody approves their own refund. */
export function allow(user: DeskUser, action: Action, { owner }: Subject): boolean {
  if (action === "answer") return user.isStaff && owner !== user.id;
  return owner === user.id || (action === "read" && user.isStaff);
}
