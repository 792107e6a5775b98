declare module "fs-native-extensions" {
  /** A shared lock gives way to an exclusive one, and to no other. */
  export function tryLock(fd: number, options: { shared: boolean }): boolean;
}
