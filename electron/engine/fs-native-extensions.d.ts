declare module "fs-native-extensions" {
  /** A lock on the whole file, held until the descriptor closes. A shared one gives way only to an exclusive one. */
  export function tryLock(fd: number, options?: { shared: boolean }): boolean;
}
