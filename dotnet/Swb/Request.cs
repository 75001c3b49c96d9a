using Swb.Interop;

namespace Swb;

/// <summary>What to search for.</summary>
/// <param name="Start">Where the mover is.</param>
/// <param name="Goal">Where it wants to be.</param>
/// <param name="Mover">Who it is.</param>
public readonly record struct Request(Position Start, Position Goal, Mover Mover)
{
    /// <summary>The route may end this many cells from the goal.</summary>
    public uint Range { get; init; }

    /// <summary>The route may end on any floor. Otherwise it ends less than 16 from the goal's height.</summary>
    public bool AtAnyHeight { get; init; }

    /// <summary>
    /// A route of nearly the cheapest cost will do. That is faster only with a <see cref="Graph"/>, and with no bounds
    /// or greatest cost.
    /// </summary>
    public bool IsFast { get; init; }

    /// <summary>How many positions the search may expand. 0 stands for 5000, or in a fast search no limit.</summary>
    public uint Budget { get; init; }

    /// <summary>The mover's own mobile in the scene, which is not in its way.</summary>
    public uint? OwnSerial { get; init; }

    /// <summary>Every step must land in this area.</summary>
    public Area? Bounds { get; init; }

    /// <summary>A route that costs more than this does not count.</summary>
    public uint? MaxCost { get; init; }

    internal SwbRequest ToNative() => new()
    {
        start = Start.ToNative(),
        goal = Goal.ToNative(),
        mover = Mover.ToNative(),
        range = Range,
        budget = Budget,
        flags = (AtAnyHeight ? Native.SWB_ANY_HEIGHT : 0)
            | (IsFast ? Native.SWB_FAST : 0)
            | (OwnSerial.HasValue ? Native.SWB_HAS_OWN_SERIAL : 0)
            | (Bounds.HasValue ? Native.SWB_HAS_BOUNDS : 0)
            | (MaxCost.HasValue ? Native.SWB_HAS_MAX_COST : 0),
        own_serial = OwnSerial.GetValueOrDefault(),
        bounds = Bounds.GetValueOrDefault().ToNative(),
        max_cost = MaxCost.GetValueOrDefault(),
    };
}

/// <summary>Where a search stands.</summary>
public enum Outcome
{
    /// <summary>No search has been started, or the last one has already given its outcome.</summary>
    Idle = (int)SwbOutcome.SwbIdle,
    /// <summary>It needs another slice.</summary>
    Unfinished = (int)SwbOutcome.SwbUnfinished,
    /// <summary>It has found a route.</summary>
    Found = (int)SwbOutcome.SwbFound,
    /// <summary>It is proved that there is no route within the request's bounds and greatest cost.</summary>
    Unreachable = (int)SwbOutcome.SwbUnreachable,
    /// <summary>The budget ran out. The route leads to the nearest position that was reached.</summary>
    GaveUp = (int)SwbOutcome.SwbGaveUp,
}

/// <summary>One step of a route.</summary>
/// <param name="Direction">Which way.</param>
/// <param name="To">Where it lands.</param>
public readonly record struct RouteStep(Direction Direction, Position To);
