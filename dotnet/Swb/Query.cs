using Swb.Interop;

namespace Swb;

/// <summary>Whether a bake has an entry for a position, or why not.</summary>
public enum LookupKind
{
    /// <summary>It has.</summary>
    Hit = (int)SwbLookupKind.SwbLookupHit,
    /// <summary>The cell is not on the map.</summary>
    OffMap = (int)SwbLookupKind.SwbLookupOffMap,
    /// <summary>A multi covers the cell or one of its neighbours.</summary>
    Multi = (int)SwbLookupKind.SwbLookupMulti,
    /// <summary>There is no bake, or it lacks the chunk.</summary>
    NotBaked = (int)SwbLookupKind.SwbLookupNotBaked,
    /// <summary>The chunk cannot be decoded.</summary>
    Damaged = (int)SwbLookupKind.SwbLookupDamaged,
    /// <summary>The cell has strata, and none is within 2 of the height.</summary>
    NoStratum = (int)SwbLookupKind.SwbLookupNoStratum,
    /// <summary>Neither the main entry nor a swim entry is within 2 of the height.</summary>
    WrongHeight = (int)SwbLookupKind.SwbLookupWrongHeight,
}

/// <summary>What a bake holds for a position.</summary>
/// <param name="Kind">Whether there is an entry. If not, the rest is empty.</param>
/// <param name="Z">The entry's own height.</param>
/// <param name="Walk">For a mover that walks and cannot swim.</param>
/// <param name="Swim">For a mover that swims and cannot walk.</param>
public readonly record struct Lookup(LookupKind Kind, int Z, Steps Walk, Steps Swim);

/// <summary>
/// A cache and scratch space. Make one for each thread: it serves any number of worlds, and notices their changes by
/// itself. None of its questions makes garbage.
/// </summary>
public sealed unsafe class Query : IDisposable
{
    /// <summary>Makes a query whose cache holds at most 40 MB.</summary>
    public Query() : this((long)Native.SWB_DEFAULT_CACHE_LIMIT)
    {
    }

    /// <summary>
    /// Makes a query whose cache holds at most so many bytes. The limit changes its speed, never its answers.
    /// </summary>
    public Query(long cacheLimit)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(cacheLimit);
        Library.CheckVersion();
        SwbQuery* pointer;
        Native.swb_query_new(nuint.CreateSaturating(cacheLimit), &pointer).Check();
        Handle = new(pointer, &Native.swb_query_free);
    }

    internal Handle<SwbQuery> Handle { get; }

    /// <summary>Where a mover lands in each direction, by the rule that the server enforces.</summary>
    public Steps Steps(World world, Position from, Mover mover)
    {
        using var call = new Call(this, world);
        SwbSteps steps;
        Native.swb_query_steps(call.Query, call.World, from.ToNative(), mover.ToNative(), &steps).Check();
        return new Steps(steps);
    }

    /// <summary>Where one step lands, or null if the server's rule refuses it.</summary>
    public Position? Step(World world, Position from, Direction direction, Mover mover)
    {
        using var call = new Call(this, world);
        SwbPlace landing;
        Native.swb_query_step(call.Query, call.World, from.ToNative(), (uint)direction, mover.ToNative(), &landing)
            .Check();
        return Position.Of(landing);
    }

    /// <summary>
    /// Whether one point can be seen from another. Both are taken as given: eyes are 14 above the feet.
    /// </summary>
    public bool HasSight(World world, Position viewer, Position end)
    {
        using var call = new Call(this, world);
        bool hasSight;
        Native.swb_query_sight(call.Query, call.World, viewer.ToNative(), end.ToNative(), &hasSight).Check();
        return hasSight;
    }

    /// <summary>The lowest place on a cell where a mover can stand, if there is one.</summary>
    public Position? LowestPlace(World world, int x, int y, Mover mover)
    {
        using var call = new Call(this, world);
        SwbPlace place;
        Native.swb_query_lowest_place(call.Query, call.World, x, y, mover.ToNative(), &place).Check();
        return Position.Of(place);
    }

    /// <summary>The nearest place where a mover can stand, if there is one within a range of up to 255 cells.</summary>
    public Position? NearestPlace(World world, Position centre, Mover mover, int range)
    {
        using var call = new Call(this, world);
        SwbPlace place;
        Native.swb_query_nearest_place(call.Query, call.World, centre.ToNative(), mover.ToNative(), (uint)range, &place)
            .Check();
        return Position.Of(place);
    }

    /// <summary>
    /// What the server would read from the bake. That knows no item and no corner, so move things by
    /// <see cref="Step"/>.
    /// </summary>
    public Lookup Lookup(World world, Position at)
    {
        using var call = new Call(this, world);
        SwbLookup lookup;
        Native.swb_query_lookup(call.Query, call.World, at.ToNative(), &lookup).Check();
        return new Lookup((LookupKind)lookup.kind, lookup.z, new Steps(lookup.walk), new Steps(lookup.swim));
    }

    /// <summary>Frees the query and its cache.</summary>
    public void Dispose() => Handle.Dispose();
}
