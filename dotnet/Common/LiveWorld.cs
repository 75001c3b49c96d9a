using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using Server;
using Server.Mobiles;

namespace SwbPlugin
{
    /// <summary>
    /// Snapshots and stuck places, as the rest of the plug-in sees them. They need no native library, and no error in
    /// them reaches the server: one that left a save's handler would fail the save.
    /// </summary>
    internal static class LiveWorld
    {
        private const string NoSnapshot = "no new snapshot was written";
        private const string NoCount = "stuck places are not being counted";
        private const int MostListed = 10, SecondsBetweenStores = 30;

        private static readonly StuckPlaces Places = new StuckPlaces();
        private static readonly StuckWatch Watch = new StuckWatch(Places);
        private static readonly SnapshotWriter Snapshots = new SnapshotWriter(NoSnapshot);
        private static readonly SnapshotWriter Counts = new SnapshotWriter("the stuck places were not stored");

        /// <summary>What the writer's thread has for the game's to do.</summary>
        private static readonly List<Action> Replies = new List<Action>();

        private static Snapshot last;
        private static bool takesSnapshots;
        private static int secondsSinceStore;

        /// <summary>Runs when the server has started.</summary>
        public static void Start(bool withSnapshots)
        {
            takesSnapshots = withSnapshots;
            Attempt("the stuck places of earlier runs are lost", Places.Load);
            Places.HasNews = false;
            Attempt("snapshots and stuck places are not kept up", () => SnapshotHost.Listen(
                OnSave,
                () => Attempt(NoCount, Tick),
                (player, map, at) => Attempt(NoCount, () => Watch.Pleaded(player, map, at))));
            OnSave();
        }

        /// <summary>Notes a creature's search for a route, whoever has answered it.</summary>
        public static void Searched(Mobile mobile, Point3D start, Point3D goal, bool hasRoute)
        {
            var creature = mobile as BaseCreature;
            if (creature != null)
            {
                Watch.Searched(creature, start, goal, hasRoute);
            }
        }

        /// <summary>The command that takes a snapshot. It tells `staff` later how the writing has gone.</summary>
        public static List<string> TakeSnapshot(Mobile staff)
        {
            if (!takesSnapshots)
            {
                return new List<string> { "Snapshots are turned off by swb.snapshots." };
            }

            var clock = Stopwatch.StartNew();
            var count = Take(fault =>
            {
                var text = fault != null ? "swb: " + fault
                    : "Wrote " + SnapshotFolder.Name + "/" + Snapshot.FileName + ".";
                lock (Replies)
                {
                    Replies.Add(() => staff.SendMessage(text));
                }
            });
            return new List<string> { "Copied " + count + " things in " + clock.ElapsedMilliseconds + " ms." };
        }

        /// <summary>The command that lists the worst stuck places.</summary>
        public static List<string> ListStuck(Mobile staff)
        {
            var now = DateTime.UtcNow;
            var places = Places.Current(now);
            places.Sort((a, b) => b.FadedTimes(now).CompareTo(a.FadedTimes(now)));
            var lines = new List<string>();
            foreach (var isPlayer in new[] { true, false })
            {
                var sort = isPlayer;
                var worst = places.FindAll(place => place.IsPlayer == sort);
                lines.Add("Places where " + (isPlayer ? "players" : "creatures") + " were stuck: " + worst.Count + ".");
                foreach (var place in worst.GetRange(0, Math.Min(worst.Count, MostListed)))
                {
                    lines.Add(Describe(place, now, staff.Map));
                }
            }

            return lines;
        }

        private static string Describe(StuckPlace place, DateTime now, Map present)
        {
            var go = SnapshotHost.CommandPrefix + "go ";
            var times = place.WholeTimes(now);
            return string.Format(
                CultureInfo.InvariantCulture,
                "{0}, last {1}on {2:yyyy-MM-dd HH:mm} UTC: {3}{4}{5} {6} {7}",
                times == 1 ? "Once" : times + " times",
                place.IsPlayer ? "" : place.Class + " ",
                place.Last,
                place.Map == present ? "" : go + place.Map.Name + ", then ",
                go,
                place.At.X,
                place.At.Y,
                place.At.Z);
        }

        private static void OnSave()
        {
            if (takesSnapshots)
            {
                Attempt(NoSnapshot, () => Take(null));
            }

            Attempt(NoCount, Store);
        }

        private static int Take(Action<string> then)
        {
            last = new Snapshot(Snapshots.IsBusy ? null : last, Places.Lines(DateTime.UtcNow));
            Snapshots.Start(last.Write, then);
            return last.Count;
        }

        private static void Store()
        {
            if (Places.HasNews)
            {
                var places = Places.Current(DateTime.UtcNow);
                Places.HasNews = false;
                secondsSinceStore = 0;
                Counts.Start(() => StuckPlaces.Store(places), null);
            }
        }

        private static void Tick()
        {
            Action[] replies;
            lock (Replies)
            {
                replies = Replies.ToArray();
                Replies.Clear();
            }

            Array.ForEach(replies, reply => reply());
            Watch.Tick();
            if (++secondsSinceStore >= SecondsBetweenStores)
            {
                Store();
            }
        }

        private static void Attempt(string failure, Action work)
        {
            try
            {
                work();
            }
            catch (Exception error)
            {
                SnapshotLog.WarnOnce(failure, error);
            }
        }
    }
}
