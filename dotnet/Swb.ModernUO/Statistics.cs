using System.Diagnostics;
using System.Numerics;

namespace Swb.ModernUO;

/// <summary>Why a search went to the server's own.</summary>
internal enum FallBack
{
    /// <summary>The map is not served.</summary>
    Map,
    /// <summary>The server moves this mobile by a rule of its own.</summary>
    Mover,
    /// <summary>A sector or a position is past one of the library's limits.</summary>
    Refused,
    /// <summary>The plug-in has stopped after an error.</summary>
    Error,
}

/// <summary>What the plug-in's searches have come to.</summary>
internal sealed class Statistics
{
    private readonly long[] outcomes = new long[Enum.GetValues<Outcome>().Length];
    private readonly long[] fallBacks = new long[Enum.GetValues<FallBack>().Length];
    private readonly Times times = new();
    private long barred;

    /// <summary>A search whose route ends at a house or a door that keeps the mobile out is counted apart.</summary>
    public void Add(Outcome outcome, bool isBarred, long ticks)
    {
        _ = isBarred ? barred++ : outcomes[(int)outcome]++;
        times.Add(ticks);
    }

    public void Add(FallBack reason) => fallBacks[(int)reason]++;

    public IEnumerable<string> Lines() =>
    [
        $"Searches: {outcomes.Sum() + barred}. Found {outcomes[(int)Outcome.Found]}, " +
        $"no route {outcomes[(int)Outcome.Unreachable]}, gave up {outcomes[(int)Outcome.GaveUp]}.",
        $"Routes that lead only up to a house or a door, with no way round: {barred}.",
        $"Times: {times}.",
        $"Fall-backs to the server's search: {fallBacks.Sum()}. Map not served {fallBacks[(int)FallBack.Map]}, " +
        $"special mover {fallBacks[(int)FallBack.Mover]}, past a limit {fallBacks[(int)FallBack.Refused]}, " +
        $"after an error {fallBacks[(int)FallBack.Error]}.",
    ];
}

/// <summary>The durations of searches, in a fixed amount of memory.</summary>
internal sealed class Times
{
    /// <summary>
    /// Entry n counts the durations of less than 2 to the n microseconds that no earlier entry counts.
    /// </summary>
    private readonly long[] counts = new long[65];
    private double total;
    private double longest;

    public void Add(long ticks)
    {
        var microseconds = ticks * 1e6 / Stopwatch.Frequency;
        counts[64 - BitOperations.LeadingZeroCount((ulong)microseconds)]++;
        (total, longest) = (total + microseconds, Math.Max(longest, microseconds));
    }

    public override string ToString()
    {
        var (all, entry) = (counts.Sum(), 0);
        for (var below = counts[0]; below < all * 0.99; below += counts[entry])
        {
            entry++;
        }

        return all == 0 ? "none yet" : $"mean {total / all:F1} us, 99% under {1L << entry} us, longest {longest:F0} us";
    }
}
