// Gives out WGSL identifiers: the source's own where they are free, never a keyword, and each only once.

const TAKEN = new Set(
  `alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
  loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm
  asm_fragment async attribute auto await become binding_array cast catch class co_await co_return co_yield coherent
  column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype
  delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final
  finally friend from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp
  macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation
  non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
  precise precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require
  resource restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target
  template this thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use
  using varying virtual volatile wgsl where with writeonly yield
  array atomic bitcast bool f16 f32 i32 u32 ptr select function private workgroup uniform storage immediate read write
  read_write arrayLength workgroupBarrier storageBarrier workgroupUniformLoad`.split(/\s+/),
);

/** Families of predeclared names: types, texel formats and functions. */
const PREDECLARED =
  /^(vec[234][fiuh]?|(texture|atomic|subgroup)([A-Z]\w*|_[123s]\w*)|(r|rg|rgba|bgra)\d+(u|s|float)\w*)$/;

export class Namer {
  private readonly used = new Set<string>();
  private readonly counts = new Map<string, number>();

  /** Names given out inside functions, which a later name of the module's would be hidden by. */
  private readonly inner = new Set<string>();

  constructor(private readonly outer?: Namer) {}

  /** A function's namer avoids the module's names, but not those of other functions. */
  forFunction(): Namer {
    return new Namer(this);
  }

  reserve(name: string): void {
    this.used.add(name);
  }

  claim(wanted: string): string {
    const stem = wanted
      .replace(/\W/g, "_")
      .replace(/^_+/, "")
      .replace(/^(\d|$)/, "v$1")
      .slice(0, 60);
    let count = this.counts.get(stem) ?? 0;
    let name = count ? `${stem}_${count}` : stem;
    if (TAKEN.has(name) || PREDECLARED.test(name)) name = `${stem}_`;
    while (this.used.has(name) || this.inner.has(name) || this.outer?.used.has(name)) name = `${stem}_${++count}`;
    this.counts.set(stem, count);
    this.used.add(name);
    this.outer?.inner.add(name);
    return name;
  }
}
