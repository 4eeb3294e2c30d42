const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  ENOTDIR: "a part of the path is a file, and not a folder",
  EEXIST: "a part of the path is a file, and not a folder",
  ELOOP: "its links go round in a circle",
  EISDIR: "it is a folder",
  EADDRINUSE: "it is in use",
};

/** Why a call to the system failed, in plain words. */
export function reasonOf(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}
