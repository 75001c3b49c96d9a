using System;
using System.Diagnostics;
using Server;
using Server.PathAlgorithms;
#if SWB_POINT_MOVER
using Walker = Server.IPoint3D;
#else
using Walker = Server.Mobile;
#endif

namespace SwbPlugin
{
    /// <summary>
    /// Answers the server's route searches, and hands back to the server's own search those that it cannot.
    /// </summary>
    internal sealed class Router : PathAlgorithm
    {
        public readonly ServedMaps Maps;
        public readonly Settings Settings;

        private readonly PathAlgorithm serversOwn = MovementPath.OverrideAlgorithm ?? Host.OwnSearch;
        private readonly SectorReader sectors = new SectorReader();
        private readonly Planner planner;

        public Router(ServedMaps maps, Settings settings)
        {
            Maps = maps;
            Settings = settings;
            planner = new Planner(settings, sectors);
            ResetCounts();
        }

        public Statistics Statistics { get; private set; }

        public Trial Trial { get; private set; }

        /// <summary>The error after which all searches go to the server, if there has been one.</summary>
        public string Fault { get; private set; }

        public void TakeOver()
        {
            MovementPath.OverrideAlgorithm = this;
        }

        public void ResetCounts()
        {
            Statistics = new Statistics();
            Trial = new Trial(sectors);
        }

        /// <summary>Runs once a second, for the changes of which the server gives no notice.</summary>
        public void Watch()
        {
            try
            {
                MovementPath.OverrideAlgorithm = MovementPath.OverrideAlgorithm ?? this;
                sectors.Blocks.CountSecond();
                if (Fault == null)
                {
                    Maps.Refresh();
                }
            }
            catch (Exception error)
            {
                Stop(error);
            }
        }

        public override bool CheckCondition(Walker m, Map map, Point3D start, Point3D goal)
        {
            return Settings.Mode != Mode.Off && IsInRange(start, goal)
                || Settings.Mode != Mode.On && serversOwn.CheckCondition(m, map, start, goal);
        }

        public override Direction[] Find(Walker m, Map map, Point3D start, Point3D goal)
        {
            var mobile = m as Mobile;
            Answer ours;
            if (Settings.Mode == Mode.On && TryFind(mobile, map, start, goal, out ours))
            {
                LiveWorld.Searched(mobile, start, goal, ours.Route != null);
                return ours.Route;
            }

            var began = Stopwatch.GetTimestamp();
            var theirs = serversOwn.CheckCondition(m, map, start, goal) ? serversOwn.Find(m, map, start, goal) : null;
            var ticks = Stopwatch.GetTimestamp() - began;
            if (Settings.Mode == Mode.Trial && TryFind(mobile, map, start, goal, out ours))
            {
                try
                {
                    sectors.Begin(Maps.Find(map), mobile, false);
                    Trial.Compare(start, goal, ours, theirs, ticks);
                }
                catch (Exception error)
                {
                    Stop(error);
                }
            }

            LiveWorld.Searched(mobile, start, goal, theirs != null);
            return theirs;
        }

        /// <summary>
        /// Our own search. False if the server's must stand in for it, as it does with no mobile: ServUO also searches
        /// from a bare point.
        /// </summary>
        public bool TryFind(Mobile mobile, Map map, Point3D start, Point3D goal, out Answer answer)
        {
            answer = new Answer();
            ServedMap served = null;
            FallBack reason;
            try
            {
                var began = Stopwatch.GetTimestamp();
                SwbMover mover;
                served = Fault == null ? Maps.Find(map) : null;
                if (served != null && mobile != null && Movers.Describe(mobile, map, out mover))
                {
                    if (IsInRange(start, goal))
                    {
                        answer = planner.Plan(served, mobile, mover, start, goal);

                        // In a trial the server's own search has recorded it.
                        if (Settings.Mode == Mode.On)
                        {
                            Host.Record(mobile, map, start, goal);
                        }

                        Statistics.Add(answer, Stopwatch.GetTimestamp() - began);
                    }

                    return true;
                }

                reason = Fault != null ? FallBack.Error : served == null ? FallBack.Map : FallBack.Mover;
            }
            catch (Exception error)
            {
                reason = Report(error, served);
            }

            Statistics.Add(reason);
            return false;
        }

        private bool IsInRange(Point3D start, Point3D goal)
        {
            return Math.Max(Math.Abs((long)start.X - goal.X), Math.Abs((long)start.Y - goal.Y)) <= Settings.Range;
        }

        private FallBack Report(Exception error, ServedMap served)
        {
            if (served == null || !(error is PluginException && ((PluginException)error).IsRefusal))
            {
                Stop(error);
                return FallBack.Error;
            }

            if (!served.HasLoggedRefusal)
            {
                served.HasLoggedRefusal = true;
                Log.Warning(
                    served.Map.Name + ": " + Log.Describe(error) +
                    " The server's own search takes such searches; only this first is logged.");
            }

            return FallBack.Refused;
        }

        private void Stop(Exception error)
        {
            if (Fault == null)
            {
                Fault = Log.Describe(error);
                Log.Warning(Fault + " The server's own search is in use until the next restart.");
            }
        }
    }
}
