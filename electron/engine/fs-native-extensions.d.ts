declare module "fs-native-extensions" {
  /** An exclusive lock on the whole file, held until the descriptor closes. */
  export function tryLock(fd: number): boolean;
}
