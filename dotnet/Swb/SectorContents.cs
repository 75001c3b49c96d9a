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

    private readonly PinnedList<SwbMulti> multis = new();
    private readonly PinnedList<SwbItem> items = new();
    private readonly PinnedList<SwbMobile> mobiles = new();
    private readonly List<Design?> designs = [];
    private readonly List<Handle<SwbDesign>.Lease> leases = [];

    /// <summary>Adds a multi of a client's design. List a multi in every sector in which it has a part.</summary>
    public void AddMulti(ushort id, Position position)
    {
        multis.Add(new SwbMulti { id = id, position = position.ToNative() });
        designs.Add(null);
    }

    /// <summary>Adds a multi that brings its own parts. List a multi in every sector in which it has a part.</summary>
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

    /// <summary>Empties it.</summary>
    public void Clear()
    {
        multis.Count = items.Count = mobiles.Count = 0;
        designs.Clear();
    }

    /// <summary>
    /// The lists as the native library reads them. They and their designs stay valid until <see cref="Release"/>.
    /// </summary>
    internal SwbSectorContents Lend()
    {
        for (var i = 0; i < designs.Count; i++)
        {
            if (designs[i] is { } design)
            {
                leases.Add(design.Handle.Use());
                multis.First[i].design = leases[^1].Pointer;
            }
        }

        return new SwbSectorContents
        {
            multis = multis.First,
            multi_count = (nuint)multis.Count,
            items = items.First,
            item_count = (nuint)items.Count,
            mobiles = mobiles.First,
            mobile_count = (nuint)mobiles.Count,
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
    }
}
