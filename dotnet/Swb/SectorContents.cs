using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Swb.Interop;

namespace Swb;

/// <summary>A host that a search asks for each sector, so that it need not report its changes as they happen.</summary>
public interface ISectorReader
{
    /// <summary>Lists what a sector holds now. An exception ends the search, and reaches its caller.</summary>
    /// <param name="x">The x of the sector's north-west cell.</param>
    /// <param name="y">Its y.</param>
    /// <param name="contents">Empty, and to be used only during this call.</param>
    void Read(int x, int y, SectorContents contents);
}

/// <summary>
/// All that a sector of 16 x 16 cells holds. Things on one cell count in the order in which they are added. Once it has
/// grown, filling it again makes no garbage. It is for one thread at a time.
/// </summary>
public sealed unsafe class SectorContents
{
    /// <summary>The width and the height of a sector, in cells.</summary>
    public const int Side = 16;

    private const int BlockCells = 64;

    private readonly PinnedList<SwbMulti> multis = new();
    private readonly PinnedList<SwbItem> items = new();
    private readonly PinnedList<SwbMobile> mobiles = new();
    private readonly PinnedList<SwbBarrier> barriers = new();
    private readonly PinnedList<SwbBlock> blocks = new();

    /// <summary>Each block's land and then its statics. A MapTile has the layout of an SwbMapTile.</summary>
    private readonly PinnedList<MapTile> blockTiles = new();
    private readonly List<Design?> designs = [];
    private readonly List<Handle<SwbDesign>.Lease> leases = [];

    /// <summary>Adds a multi of a client's design. List it in every sector that its rectangle reaches.</summary>
    public void AddMulti(ushort id, Position position)
    {
        multis.Add(new SwbMulti { id = id, position = position.ToNative() });
        designs.Add(null);
    }

    /// <summary>Adds a multi that brings its own parts. List it in every sector that its rectangle reaches.</summary>
    public void AddMulti(Design design, Position position)
    {
        ArgumentNullException.ThrowIfNull(design);
        multis.Add(new SwbMulti { position = position.ToNative() });
        designs.Add(design);
    }

    /// <summary>Adds an item whose position is in the sector.</summary>
    public void AddItem(in SceneItem item) => items.Add(item.ToNative());

    /// <summary>Adds a mobile whose position is in the sector.</summary>
    public void AddMobile(in SceneMobile mobile) => mobiles.Add(mobile.ToNative());

    /// <summary>
    /// Adds a barrier. List it in every sector that it reaches into. A search takes barriers only if its mover is in
    /// some group.
    /// </summary>
    public void AddBarrier(in SceneBarrier barrier) => barriers.Add(barrier.ToNative());

    /// <summary>Replaces the land and statics of a block of 8 x 8 cells. Other blocks stay as they are.</summary>
    /// <param name="x">The x of any of its cells.</param>
    /// <param name="y">The y of that cell.</param>
    /// <param name="land">One tile for each cell.</param>
    /// <param name="statics">Those on one cell count in the order given.</param>
    public void AddBlock(int x, int y, ReadOnlySpan<MapTile> land, ReadOnlySpan<MapTile> statics)
    {
        ArgumentOutOfRangeException.ThrowIfNotEqual(land.Length, BlockCells);
        blocks.Add(new SwbBlock { x = x, y = y, static_count = (nuint)statics.Length });
        blockTiles.AddRange(land);
        blockTiles.AddRange(statics);
    }

    /// <summary>Empties it.</summary>
    public void Clear()
    {
        multis.Count = items.Count = mobiles.Count = barriers.Count = blocks.Count = blockTiles.Count = 0;
        designs.Clear();
    }

    /// <summary>
    /// The lists as the native library reads them. They and their designs stay valid until <see cref="Release"/>.
    /// </summary>
    internal SwbSector Lend()
    {
        for (var i = 0; i < designs.Count; i++)
        {
            if (designs[i] is { } design)
            {
                leases.Add(design.Handle.Use());
                multis.First[i].design = leases[^1].Pointer;
            }
        }

        var next = (SwbMapTile*)blockTiles.First;
        foreach (ref var block in new Span<SwbBlock>(blocks.First, blocks.Count))
        {
            block.land = next;
            block.statics = next + BlockCells;
            next = block.statics + block.static_count;
        }

        var contents = new SwbSectorContents
        {
            multis = multis.First,
            multi_count = (nuint)multis.Count,
            items = items.First,
            item_count = (nuint)items.Count,
            mobiles = mobiles.First,
            mobile_count = (nuint)mobiles.Count,
        };
        return new SwbSector
        {
            contents = contents,
            barriers = barriers.First,
            barrier_count = (nuint)barriers.Count,
            blocks = blocks.First,
            block_count = (nuint)blocks.Count,
        };
    }

    internal void Release()
    {
        foreach (var lease in leases)
        {
            lease.Dispose();
        }

        leases.Clear();
    }

    /// <summary>
    /// A list that the garbage collector does not move, since native code reads it after a callback has returned.
    /// </summary>
    private sealed class PinnedList<T> where T : unmanaged
    {
        private T[] values = [];

        public int Count { get; set; }

        public T* First => (T*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(values));

        public void Add(in T value)
        {
            if (Count == values.Length)
            {
                var larger = GC.AllocateArray<T>(Math.Max(32, 2 * Count), pinned: true);
                values.CopyTo(larger, 0);
                values = larger;
            }

            values[Count++] = value;
        }

        public void AddRange(ReadOnlySpan<T> more)
        {
            foreach (ref readonly var value in more)
            {
                Add(value);
            }
        }
    }
}
