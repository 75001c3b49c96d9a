using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Threading;
using System.Threading.Tasks;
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

        /// <summary>
        /// A server that has run for a while saves a million items in about the time that it takes to find those on the
        /// ground. So a save's pause gets one slice of the copy, and the rest follows between the game's turns.
        /// </summary>
        private static readonly TimeSpan Slice = TimeSpan.FromMilliseconds(3), Rest = TimeSpan.FromMilliseconds(4);

        private static readonly Stopwatch SinceSlice = new Stopwatch();
        private static readonly StuckPlaces Places = new StuckPlaces();
        private static readonly StuckWatch Watch = new StuckWatch(Places);
        private static readonly SnapshotWriter Snapshots = new SnapshotWriter(NoSnapshot);
        private static readonly SnapshotWriter Counts = new SnapshotWriter("the stuck places were not stored");

        /// <summary>The staff who have asked for a snapshot, each with its writing.</summary>
        private static readonly Dictionary<Mobile, Task<string>> Waiting = new Dictionary<Mobile, Task<string>>();

        /// <summary>A save's snapshot, while its copy is not whole.</summary>
        private static Snapshot unfinished;

        private static Thread gameThread;
        private static bool takesSnapshots;
        private static int secondsSinceStore;

        /// <summary>Runs when the server has started.</summary>
        public static void Start(bool withSnapshots)
        {
            takesSnapshots = withSnapshots;
            gameThread = Thread.CurrentThread;
            SnapshotLog.Attempt("the stuck places of earlier runs are lost", Places.Load);
            Places.HasNews = false;
            SnapshotLog.Attempt("snapshots and stuck places are not kept up", () => SnapshotHost.Listen(
                OnSave,
                () => SnapshotLog.Attempt(NoSnapshot, OnShutdown),
                () => SnapshotLog.Attempt(NoCount, Tick),
                (player, map, at) => SnapshotLog.Attempt(NoCount, () => Watch.Pleaded(player, map, at))));
            if (takesSnapshots)
            {
                SnapshotLog.Attempt(NoSnapshot, () => Finish(Begin()));
            }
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
            var snapshot = Begin();
            Waiting[staff] = Finish(snapshot);
            return new List<string> { "Copied " + snapshot.Count + " things in " + clock.ElapsedMilliseconds + " ms." };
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
                SnapshotLog.Attempt(NoSnapshot, () => CopySlice(Begin()));
            }

            SnapshotLog.Attempt(NoCount, Store);
        }

        private static void OnShutdown()
        {
            // If the console is closed this runs on another thread, and the game may not have stopped yet.
            if (Thread.CurrentThread == gameThread)
            {
                Store();
                if (unfinished != null)
                {
                    Finish(unfinished);
                }
            }

            Counts.Finish();
            Snapshots.Finish();
        }

        private static Snapshot Begin()
        {
            return new Snapshot(Places.Current(DateTime.UtcNow));
        }

        private static Task<string> Finish(Snapshot snapshot)
        {
            unfinished = null;
            snapshot.Copy(TimeSpan.MaxValue);
            return Snapshots.Start(snapshot.Write);
        }

        private static void CopySlice(Snapshot snapshot)
        {
            unfinished = null;
            if (snapshot.Copy(Slice))
            {
                Snapshots.Start(snapshot.Write);
                return;
            }

            unfinished = snapshot;
            SinceSlice.Restart();
            ResumeLater(snapshot);
        }

        /// <summary>After a pause the server's timers catch up, and then one can fire as soon as it is set.</summary>
        private static void ResumeLater(Snapshot snapshot)
        {
            Server.Timer.DelayCall(Rest, () => SnapshotLog.Attempt(NoSnapshot, () =>
            {
                if (snapshot == unfinished && SinceSlice.Elapsed < Rest)
                {
                    ResumeLater(snapshot);
                }
                else if (snapshot == unfinished)
                {
                    CopySlice(snapshot);
                }
            }));
        }

        private static void Store()
        {
            if (Places.HasNews)
            {
                var places = Places.Current(DateTime.UtcNow);
                Places.HasNews = false;
                secondsSinceStore = 0;
                Counts.Start(() => StuckPlaces.Store(places));
            }
        }

        private static void Tick()
        {
            foreach (var staff in new List<Mobile>(Waiting.Keys).FindAll(it => Waiting[it].IsCompleted))
            {
                var fault = Waiting[staff].Result;
                Waiting.Remove(staff);
                staff.SendMessage(
                    fault != null ? "swb: " + fault : "Wrote " + SnapshotFolder.Name + "/" + Snapshot.FileName + ".");
            }

            Watch.Tick();
            if (++secondsSinceStore >= SecondsBetweenStores)
            {
                Store();
            }
        }
    }
}
