using Swb.Interop;

namespace Swb;

/// <summary>One end of a route.</summary>
public enum RouteEnd
{
    /// <summary>Where the mover is.</summary>
    Start,
    /// <summary>Where it wants to be.</summary>
    Goal,
}

/// <summary>Why a goal is out of reach.</summary>
/// <param name="End">The end that has less room; of two with the same, the start.</param>
/// <param name="Size">How many positions the start leads to, or how many lead to the goal.</param>
public readonly record struct Enclosure(RouteEnd End, long Size);

/// <summary>All the positions that a mover can go to from one of them and come back from.</summary>
/// <param name="Place">One of its positions, which is the same for the whole region and so names it.</param>
/// <param name="Size">How many positions it has. A cell counts once for each floor.</param>
public readonly record struct Region(Position Place, long Size);

/// <summary>
/// Which positions of a world lead to which, for one sort of mover. Mobiles play no part in it. Any number of threads
/// can ask it between updates.
/// </summary>
public sealed unsafe class Graph : IDisposable
{
    /// <summary>Builds the graph of a world and its scene.</summary>
    /// <param name="world">The map.</param>
    /// <param name="mover">The sort of mover. A creature and a pet with the same abilities are of one sort.</param>
    /// <param name="threads">The most threads to use, or 0 for one for each core.</param>
    public Graph(World world, Mover mover, int threads = 0)
    {
        ArgumentNullException.ThrowIfNull(world);
        using var source = world.Handle.Use();
        SwbGraph* pointer;
        Native.swb_graph_new(source.Pointer, mover.ToNative(), (uint)threads, &pointer).Check();
        Handle = new(pointer, &Native.swb_graph_free);
    }

    internal Handle<SwbGraph> Handle { get; }

    /// <summary>
    /// Catches up with a world's multis and items, at the cost of the sectors where they have changed. Until then, a
    /// question about a world that has changed fails with <see cref="ErrorKind.Graph"/>.
    /// </summary>
    public void Update(World world)
    {
        ArgumentNullException.ThrowIfNull(world);
        using var graph = Handle.Use();
        using var source = world.Handle.Use();
        Native.swb_graph_update(graph.Pointer, source.Pointer).Check();
    }

    /// <summary>Whether a request has a route, mobiles aside. It must have no bounds and no greatest cost.</summary>
    public bool IsInReach(World world, Query query, in Request request) =>
        Ask<bool>(&Native.swb_graph_reach, world, query, request);

    /// <summary>Why a request has no route, or null if it has one. It takes longer, the larger the enclosure.</summary>
    public Enclosure? FindEnclosure(World world, Query query, in Request request)
    {
        var found = Ask<SwbEnclosure>(&Native.swb_graph_enclosure, world, query, request);
        var end = found.end == SwbEnclosedEnd.SwbStartEnclosed ? RouteEnd.Start : RouteEnd.Goal;
        return found.end == SwbEnclosedEnd.SwbNotEnclosed ? null : new Enclosure(end, (long)found.size);
    }

    /// <summary>A position's region as of the last update. Null unless the mover can stand at that height.</summary>
    public Region? RegionAt(Position at)
    {
        using var graph = Handle.Use();
        SwbRegion region;
        Native.swb_graph_region(graph.Pointer, at.ToNative(), &region).Check();
        return region.size == 0 ? null : new Region(Position.Of(region.place), (long)region.size);
    }

    /// <summary>Frees the graph.</summary>
    public void Dispose() => Handle.Dispose();

    private T Ask<T>(
        delegate*<SwbGraph*, SwbWorld*, SwbQuery*, SwbRequest*, T*, SwbStatus> ask,
        World world,
        Query query,
        in Request request)
        where T : unmanaged
    {
        using var graph = Handle.Use();
        using var call = new Call(query, world);
        var native = request.ToNative();
        T answer;
        ask(graph.Pointer, call.World, call.Query, &native, &answer).Check();
        return answer;
    }
}
