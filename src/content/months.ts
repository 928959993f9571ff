const ENGLISH = 'january february march april may june july august september october november december'.split(' ');
/** Where two languages differ on a name, the earlier wins. */
const LANGUAGES = 'de de-AT fr es pt it nl sv da nb fi ru uk pl cs sk bg tr id ms ro hu el ca ar he hi bn'.split(' ');

let names: Map<string, number> | undefined;

/** Addresses and careless writers leave the accents out. */
const plain = (name: string): string =>
  name
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f.]/g, '');

function namesOfRuntime(): Map<string, number> {
  const found = new Map(Object.entries({ mrz: 3, maerz: 3, setiembre: 9, अक्टूबर: 10, अक्तूबर: 10 }));
  for (const language of LANGUAGES) {
    // Slavic languages and Greek decline a month's name after a day.
    for (const options of [{ day: 'numeric', month: 'long' }, { month: 'long' }, { month: 'short' }] as const) {
      const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC', calendar: 'gregory' });
      for (let index = 0; index < 12; index++) {
        const part = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === 'month');
        const name = plain(part?.value ?? '');
        if (!found.has(name)) found.set(name, index + 1);
      }
    }
  }
  return found;
}

/** From 1 to 12, for a month's full or short name in the commoner languages. */
export function monthNumber(name: string): number | undefined {
  if (/^[^\p{sc=Deva}]{0,2}$/u.test(name)) return undefined;
  const lower = name.toLowerCase();
  const english = ENGLISH.findIndex((month) => month.startsWith(lower));
  if (english >= 0) return english + 1;
  names ??= namesOfRuntime();
  // Hebrew writes "in" as a letter before the name.
  return names.get(plain(lower).replace(/^ב/, ''));
}
