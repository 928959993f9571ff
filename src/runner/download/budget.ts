import { type Clock, sleep } from '../../platform/clock.ts';

const POLL_MS = 15;
/** An object that was reset releases nothing, so bytes that have not been touched for this long are freed. */
const ABANDONED_MS = 180_000;

/** A body is slow once it has fallen this far behind this rate. Time spent waiting for memory is not counted. */
const GRACE_MS = 250;
const QUICK_BYTES_PER_MS = 1000;
const SMALL_BYTES = 131_072;
const MEDIUM_BYTES = 524_288;
/** A body may grow while all bodies together take no more than this part of the limit. */
const SHARES = { small: 1, medium: 7 / 8, large: 1 / 2 };

/** Bytes of one body being read, or of one pack waiting to be written. */
export interface Holding {
  owner: string;
  kind: 'body' | 'pack';
  bytes: number;
  touchedAt: number;
  /** All that the body will need, if that is known. */
  expectedBytes?: number;
  /** When the body counts as slow, unless it has asked for more by then. */
  slowAt?: number;
}

/**
 * The bytes in flight among all the runners that share this memory. Large bodies that arrive slowly get only a part of
 * it, so that they hold up no other page. Waiters poll, because one object cannot safely wake another.
 */
export class ByteBudget {
  readonly #limit: number;
  readonly #clock: Clock;
  readonly #holdings = new Set<Holding>();
  readonly #used = { body: 0, pack: 0 };
  /** One body at a time is read outside the limit. Otherwise half-read bodies could deadlock. */
  #overLimit: Holding | undefined;
  /** One large body at a time may use the medium share, while it is quick. Several could fill it half-read. */
  #quick: Holding | undefined;
  #shortAt = -Infinity;

  constructor(limit: number, clock: Clock) {
    this.#limit = limit;
    this.#clock = clock;
  }

  /** True while a reader waits for memory that packs take up. They should then be written at once. */
  get isShort(): boolean {
    return this.#clock.now() - this.#shortAt < 4 * POLL_MS;
  }

  open(owner: string, kind: Holding['kind']): Holding {
    return { owner, kind, bytes: 0, touchedAt: 0 };
  }

  /** Counts bytes that exist already. */
  add(holding: Holding, bytes: number): void {
    this.#holdings.add(holding);
    holding.bytes += bytes;
    holding.touchedAt = this.#clock.now();
    if (holding !== this.#overLimit) this.#used[holding.kind] += bytes;
  }

  /** Reserves a whole body, if it fits now however slowly it may arrive. */
  tryReserve(holding: Holding, bytes: number): boolean {
    const fits = this.#fitsShare(this.#sizeOf(holding.bytes + bytes), bytes) && this.#fitsLimit(bytes);
    if (fits) this.add(holding, bytes);
    return fits;
  }

  /** Waits until the next `bytes` of a body fit, calling `onWait` with the length of each pause. */
  async reserve(holding: Holding, bytes: number, onWait: (ms: number) => void): Promise<void> {
    const askedAt = this.#clock.now();
    const leadMs = (holding.slowAt ?? askedAt + GRACE_MS) - askedAt;
    const isSlow = leadMs < 0;
    // All or nothing, so that some slow bodies finish in place of all of them being half-read.
    const wanted = isSlow ? Math.max(bytes, (holding.expectedBytes ?? 0) - holding.bytes) : bytes;
    while (!this.#admits(holding, wanted, isSlow)) {
      onWait(POLL_MS);
      await sleep(this.#clock, POLL_MS);
    }
    if (!isSlow) holding.slowAt = this.#clock.now() + leadMs + bytes / QUICK_BYTES_PER_MS;
    this.add(holding, wanted);
  }

  #sizeOf(bytes: number): keyof typeof SHARES {
    return bytes <= SMALL_BYTES ? 'small' : bytes <= MEDIUM_BYTES ? 'medium' : 'large';
  }

  #fitsShare(size: keyof typeof SHARES, bytes: number): boolean {
    return this.#used.body + bytes <= SHARES[size] * this.#limit;
  }

  #fitsLimit(bytes: number): boolean {
    return this.#used.body + this.#used.pack + bytes <= this.#limit;
  }

  #fitsOwnShare(holding: Holding, bytes: number, isSlow: boolean, now: number): boolean {
    // Two such bodies and the text of one would not fit an isolate, so they take turns outside the limit.
    if (Math.max(holding.bytes + bytes, holding.expectedBytes ?? 0) > SHARES.large * this.#limit) return false;
    const size = this.#sizeOf(holding.bytes + bytes);
    if (isSlow) return this.#fitsShare(size === 'small' ? 'medium' : 'large', bytes);
    if (this.#fitsShare(size, bytes)) return true;
    const isTaken = this.#quick !== undefined && this.#quick !== holding && (this.#quick.slowAt ?? 0) >= now;
    if (isTaken || !this.#fitsShare('medium', bytes)) return false;
    this.#quick = holding;
    return true;
  }

  #admits(holding: Holding, bytes: number, isSlow: boolean): boolean {
    if (holding === this.#overLimit) return true;
    const now = this.#clock.now();
    const fitsShare = this.#fitsOwnShare(holding, bytes, isSlow, now);
    if (fitsShare && this.#fitsLimit(bytes)) return true;

    holding.touchedAt = now;
    this.#releaseWhere((other) => now - other.touchedAt > ABANDONED_MS);
    if (fitsShare || (!this.#overLimit && !this.#fitsLimit(0))) {
      this.#shortAt = now;
      return false;
    }
    if (this.#overLimit) return false;
    this.#overLimit = holding;
    this.#used.body -= holding.bytes;
    return true;
  }

  release(holding: Holding): void {
    if (this.#holdings.delete(holding) && holding !== this.#overLimit) this.#used[holding.kind] -= holding.bytes;
    holding.bytes = 0;
    if (this.#overLimit === holding) this.#overLimit = undefined;
    if (this.#quick === holding) this.#quick = undefined;
  }

  /** Frees what an earlier boot of `owner` left behind. */
  forget(owner: string): void {
    this.#releaseWhere((holding) => holding.owner === owner);
  }

  #releaseWhere(isLost: (holding: Holding) => boolean): void {
    for (const holding of this.#holdings) if (isLost(holding)) this.release(holding);
  }
}
