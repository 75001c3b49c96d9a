using System;
using System.Diagnostics;
using System.Globalization;

namespace SwbPlugin
{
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
        private readonly long[] outcomes = new long[Enum.GetValues(typeof(SwbOutcome)).Length];
        private readonly long[] fallBacks = new long[Enum.GetValues(typeof(FallBack)).Length];
        private readonly Times times = new Times();
        private long barred, allFallBacks;

        /// <summary>A search whose route ends at a house or a door that keeps the mobile out is counted apart.</summary>
        public void Add(Answer answer, long ticks)
        {
            if (answer.IsBarred)
            {
                barred++;
            }
            else
            {
                outcomes[(int)answer.Outcome]++;
            }

            times.Add(ticks);
        }

        public void Add(FallBack reason)
        {
            fallBacks[(int)reason]++;
            allFallBacks++;
        }

        public string[] Lines()
        {
            return new[]
            {
                "Searches: " + times.Count + ". Found " + outcomes[(int)SwbOutcome.SwbFound] +
                ", no route " + outcomes[(int)SwbOutcome.SwbUnreachable] +
                ", gave up " + outcomes[(int)SwbOutcome.SwbGaveUp] + ".",
                "Routes that lead only up to a house or a door, with no way round: " + barred + ".",
                "Times: " + times + ".",
                "Fall-backs to the server's search: " + allFallBacks +
                ". Map not served " + fallBacks[(int)FallBack.Map] +
                ", special mover " + fallBacks[(int)FallBack.Mover] +
                ", past a limit " + fallBacks[(int)FallBack.Refused] +
                ", after an error " + fallBacks[(int)FallBack.Error] + ".",
            };
        }
    }

    /// <summary>The durations of searches, in a fixed amount of memory.</summary>
    internal sealed class Times
    {
        /// <summary>
        /// Entry n counts the durations of less than 2 to the n microseconds that no earlier entry counts.
        /// </summary>
        private readonly long[] counts = new long[64];
        private double total;
        private double longest;

        public long Count { get; private set; }

        public void Add(long ticks)
        {
            var microseconds = ticks * 1e6 / Stopwatch.Frequency;
            var entry = 0;
            for (var rest = (long)microseconds; rest > 0; rest >>= 1)
            {
                entry++;
            }

            counts[entry]++;
            Count++;
            total += microseconds;
            longest = Math.Max(longest, microseconds);
        }

        public override string ToString()
        {
            var entry = 0;
            for (var below = counts[0]; below < Count * 0.99; below += counts[entry])
            {
                entry++;
            }

            const string Format = "mean {0:F1} us, 99% under {1} us, longest {2:F0} us";
            return Count == 0
                ? "none yet"
                : string.Format(CultureInfo.InvariantCulture, Format, total / Count, 1L << entry, longest);
        }
    }
}
