import { WARCParser } from 'warcio';

export interface Archived {
  url: string;
  status: number;
  body: Buffer;
}

/** The response records of a WARC export, as a reader that we did not write sees them. */
export async function readWarc(response: Response): Promise<Archived[]> {
  const found: Archived[] = [];
  for await (const record of new WARCParser(response.body)) {
    if (record.warcType !== 'response') continue;
    const body = Buffer.from(await record.readFully(true));
    found.push({ url: String(record.warcTargetURI), status: Number(record.httpHeaders?.statusCode), body });
  }
  return found;
}
