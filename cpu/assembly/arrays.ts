// AssemblyScript: an address, seen as an array.

@unmanaged
export class Ints {
  @inline @operator("[]")
  get(at: i32): i32 {
    return load<i32>(changetype<usize>(this) + (at << 2));
  }

  @inline @operator("[]=")
  set(at: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + (at << 2), value);
  }
}
