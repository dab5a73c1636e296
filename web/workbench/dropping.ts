// From files and folders that were dropped or chosen to an input.
import type { Entry, Input } from "../engine/protocol.ts";

/** A file with its path, which starts with the folder that was dropped, if any was. */
export type Dropped = { path: string; file: File }[];

export function chosenIn(picker: HTMLInputElement): Dropped {
  const dropped = [...picker.files!].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  // So that choosing the same file again, once it is mended, counts as a change.
  picker.value = "";
  return dropped;
}

/** Makes an element take drops. It has the class `over` while files are held over it. */
export function takeDrops(element: HTMLElement, onDrop: (dropped: Promise<Dropped>) => void): void {
  element.ondragover = (event) => {
    if (!event.dataTransfer!.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("over");
  };
  element.ondragleave = () => element.classList.remove("over");
  element.ondrop = (event) => {
    const items = [...event.dataTransfer!.items].filter(({ kind }) => kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    element.classList.remove("over");
    const lists = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()!];
      return entry?.isDirectory ? walk(entry) : [{ path: file.name, file }];
    });
    onDrop(Promise.all(lists).then((all) => all.flat()));
  };
}

async function walk(entry: FileSystemEntry): Promise<Dropped> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[] = [];
  // A reader gives a hundred entries at a time.
  for (
    let some;
    (some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))).length > 0;
  ) {
    found.push(...await Promise.all(some.map(walk)));
  }
  return found.flat();
}

/** A browser refuses to read a file again once it has changed on disk, so its bytes are copied. */
export async function toInput(dropped: Dropped): Promise<Input> {
  const items: Input["items"] = [];
  const folders = new Map<string, Entry[]>();
  for (const { path, file } of dropped) {
    const blob = new Blob([await file.arrayBuffer()]);
    const [name, ...inside] = path.split("/");
    if (inside.length === 0) items.push({ name, blob });
    else if (!folders.has(name)) items.push({ name, files: folders.set(name, []).get(name)! });
    if (inside.length > 0) folders.get(name)!.push({ name: inside.join("/"), blob });
  }
  return { id: crypto.randomUUID(), items };
}

export function titleOf({ items }: Input): string {
  return items.length === 1 ? items[0].name : `${items.length} files`;
}
