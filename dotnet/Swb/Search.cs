using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Swb.Interop;

namespace Swb;

/// <summary>
/// Scratch space for one search at a time, and its last route. Keep one for each thread and use it again: a search then
/// makes no garbage, unless its route is longer than any before.
/// </summary>
public sealed unsafe class Search : IDisposable
{
    private readonly Handle<SwbSearch> handle;
    private readonly SectorContents contents = new();
    private RouteStep[] steps = new RouteStep[64];
    private int stepCount;
    private int isAdvancing;

    /// <summary>Makes a search with nothing to do.</summary>
    public Search()
    {
        Library.CheckVersion();
        SwbSearch* pointer;
        Native.swb_search_new(&pointer).Check();
        handle = new(pointer, &Native.swb_search_free);
    }

    /// <summary>The route of the last call, which the next call overwrites. It is empty unless there was one.</summary>
    public ReadOnlySpan<RouteStep> Route => steps.AsSpan(0, stepCount);

    /// <summary>The route's cost: 10 for each straight step and 14 for each diagonal one.</summary>
    public int Cost { get; private set; }

    /// <summary>The positions that the present or the last search has expanded.</summary>
    public long Expanded { get; private set; }

    /// <summary>Searches to the end, for a cheapest route.</summary>
    /// <param name="world">The map.</param>
    /// <param name="query">This thread's query.</param>
    /// <param name="request">What to search for.</param>
    /// <param name="host">If given, it is asked for each sector that the search reads, which changes the world.</param>
    public Outcome Run(World world, Query query, in Request request, ISectorReader? host = null)
    {
        Start(request);
        return Advance(world, query, Native.SWB_WHOLE, host);
    }

    /// <summary>
    /// Searches to the end with a graph's help: a goal that is out of reach is known at once, and a fast request
    /// follows the graph. The graph must be up to date, and for the request's sort of mover.
    /// </summary>
    public Outcome RunWith(Graph graph, World world, Query query, in Request request)
    {
        Start(request);
        return AdvanceWith(graph, world, query, Native.SWB_WHOLE);
    }

    /// <summary>Drops any search under way, and sets up another for <see cref="Advance"/>.</summary>
    public void Start(in Request request)
    {
        using var search = handle.Use();
        var native = request.ToNative();
        Native.swb_search_start(search.Pointer, &native).Check();
    }

    /// <summary>
    /// Runs one slice. The world may change between slices, and the outcome is true of it when it is given.
    /// </summary>
    /// <param name="world">The map.</param>
    /// <param name="query">This thread's query.</param>
    /// <param name="expansions">The most positions to expand.</param>
    /// <param name="host">If given, it is asked for each sector that the search reads, which changes the world.</param>
    public Outcome Advance(World world, Query query, uint expansions, ISectorReader? host = null) =>
        Slice(null, world, query, expansions, host);

    /// <summary><see cref="Advance"/> with a graph's help, as in <see cref="RunWith"/>.</summary>
    public Outcome AdvanceWith(Graph graph, World world, Query query, uint expansions)
    {
        ArgumentNullException.ThrowIfNull(graph);
        using var helper = graph.Handle.Use();
        return Slice(helper.Pointer, world, query, expansions, null);
    }

    /// <summary>Frees the search.</summary>
    public void Dispose() => handle.Dispose();

    private Outcome Slice(SwbGraph* graph, World world, Query query, uint expansions, ISectorReader? host)
    {
        using var search = handle.Use();
        using var call = new Call(query, world);

        // The native guard ends with the native call, and the route is copied after that.
        if (Interlocked.Exchange(ref isAdvancing, 1) == 1)
        {
            throw new SwbException(ErrorKind.Busy, "the search is in use by another call");
        }

        try
        {
            (stepCount, Cost) = (0, 0);
            var asking = new Asking { Host = host, Contents = contents };
            var context = Unsafe.AsPointer(ref asking);
            SwbRoute route;
            var status = graph is not null
                ? Native.swb_search_advance_with(search.Pointer, graph, call.World, call.Query, expansions, &route)
                : host is null
                ? Native.swb_search_advance(search.Pointer, call.World, call.Query, expansions, &route)
                : Native.swb_search_advance_asking(
                    search.Pointer, call.World, call.Query, expansions, &ReadSector, context, &route);
            asking.Failure?.Throw();
            status.Check();
            Keep(route);
            return (Outcome)route.outcome;
        }
        finally
        {
            contents.Release();
            Volatile.Write(ref isAdvancing, 0);
        }
    }

    private void Keep(in SwbRoute route)
    {
        var count = (int)route.step_count;
        if (count > steps.Length)
        {
            steps = new RouteStep[Math.Max(count, 2 * steps.Length)];
        }

        for (var i = 0; i < count; i++)
        {
            steps[i] = new RouteStep((Direction)route.steps[i].direction, Position.Of(route.steps[i].to));
        }

        (stepCount, Cost, Expanded) = (count, (int)route.cost, route.expanded);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static bool ReadSector(void* context, int x, int y, SwbSectorContents* native)
    {
        ref var asking = ref Unsafe.AsRef<Asking>(context);
        try
        {
            asking.Contents.Release();
            asking.Contents.Clear();
            asking.Host!.Read(x, y, asking.Contents);
            *(SwbSector*)native = asking.Contents.Lend();
            return true;
        }
        catch (Exception error)
        {
            asking.Failure = ExceptionDispatchInfo.Capture(error);
            return false;
        }
    }

    /// <summary>Lives on the caller's stack, so a pointer to it stays good during the call.</summary>
    private struct Asking
    {
        public ISectorReader? Host;
        public SectorContents Contents;
        public ExceptionDispatchInfo? Failure;
    }
}
