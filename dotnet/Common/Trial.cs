using Server;
using Server.Mobiles;
using Server.Movement;

namespace SwbPlugin
{
    /// <summary>Compares our routes with the server's, and judges both by its step rule, houses and doors.</summary>
    internal sealed class Trial
    {
        /// <summary>A fault that keeps coming back must not fill the log.</summary>
        private const int MostLogged = 20;

        private readonly SectorReader sectors;
        private readonly Walk walk;
        private readonly Times serverTimes = new Times();
        private long same, cheaper, dearer, onlyOurs, onlyServers, neither;
        private long oursUnwalkable, oursBarred, serversUnwalkable, logged;

        public Trial(SectorReader sectors)
        {
            this.sectors = sectors;
            walk = new Walk(sectors);
        }

        public bool HasRun
        {
            get { return serverTimes.Count > 0; }
        }

        /// <summary>Counts one search, on the map and for the mobile of the sectors' present request.</summary>
        public void Compare(Point3D start, Point3D goal, Answer ours, Direction[] servers, long serverTicks)
        {
            serverTimes.Add(serverTicks);
            int? ourCost = CostOf(ours.Route, start, goal), serverCost = CostOf(servers, start, goal);
            var isRefused = ours.Route != null && ourCost == null;
            oursUnwalkable += isRefused ? 1 : 0;
            oursBarred += isRefused && ours.IsBarred ? 1 : 0;
            serversUnwalkable += servers != null && serverCost == null ? 1 : 0;
            neither += ourCost == null && serverCost == null ? 1 : 0;
            onlyOurs += ourCost != null && serverCost == null ? 1 : 0;
            onlyServers += ourCost == null && serverCost != null ? 1 : 0;
            same += ourCost != null && ourCost == serverCost ? 1 : 0;
            cheaper += ourCost < serverCost ? 1 : 0;
            dearer += ourCost > serverCost ? 1 : 0;
            var fault = isRefused && !ours.IsBarred ? "the server refuses our route"
                : serverCost < (ourCost ?? int.MaxValue) ? "the server has the better route"
                : null;
            if (fault != null && logged++ < MostLogged)
            {
                Log.Warning(
                    "trial: " + fault + ": " + sectors.Mobile.GetType().Name + " on " + sectors.Served.Map.Name +
                    " from " + start + " to " + goal + ".");
            }
        }

        public string[] Lines()
        {
            return new[]
            {
                "Trial: " + serverTimes.Count + " searches. A walkable route from both " + (same + cheaper + dearer) +
                ", only from swb " + onlyOurs + ", only from the server " + onlyServers +
                ", from neither " + neither + ".",
                "Of those from both, swb's was cheaper " + cheaper + ", the same " + same + ", dearer " + dearer + ".",
                "Routes that cannot be walked: swb's " + oursUnwalkable + ", the server's " + serversUnwalkable + ".",
                "Of swb's, " + oursBarred + " lead up to a house or a door that has no way round.",
                "The server's times: " + serverTimes + ".",
            };
        }

        /// <summary>A route's cost, or null if there is none, it misses the goal, or a step would be refused.</summary>
        private int? CostOf(Direction[] route, Point3D start, Point3D goal)
        {
            if (route == null)
            {
                return null;
            }

            var creature = sectors.Mobile as BaseCreature;
            Point3D ownLocation = sectors.Mobile.Location, ruleGoal = Host.RuleGoal;
            bool ignoresDoors = MovementImpl.AlwaysIgnoreDoors, ignoresMovables = MovementImpl.IgnoreMovableImpassables;
            try
            {
                MovementImpl.AlwaysIgnoreDoors = creature != null && creature.CanOpenDoors;
                MovementImpl.IgnoreMovableImpassables = creature != null && creature.CanMoveOverObstacles;
                Host.RuleGoal = goal;
                return Follow(route, start, goal);
            }
            finally
            {
                Host.SetLocationField(sectors.Mobile, ownLocation);
                MovementImpl.AlwaysIgnoreDoors = ignoresDoors;
                MovementImpl.IgnoreMovableImpassables = ignoresMovables;
                Host.RuleGoal = ruleGoal;
            }
        }

        private int? Follow(Direction[] route, Point3D from, Point3D goal)
        {
            var mobile = sectors.Mobile;
            var map = sectors.Served.Map;
            int cost = 0, reach = route.Length + 2;
            sectors.ReadAll(from.X - reach, from.Y - reach, from.X + reach, from.Y + reach);
            walk.Begin();
            foreach (var direction in route)
            {
                // Of two floors on a cell, the rule takes the one nearer the mobile's own height, wherever the step
                // starts. So the mobile is lent each step's height, by its field, which the game does not notice.
                Host.SetLocationField(mobile, new Point3D(mobile.X, mobile.Y, from.Z));
                int x = from.X, y = from.Y, z;
                Movement.Offset(direction, ref x, ref y);
                var lands = Movement.CheckMovement(mobile, map, from, direction, out z);
                var to = new Point3D(x, y, z);
                var isGoal = x == goal.X && y == goal.Y;
                if (!lands || !isGoal && Host.IsStoppedByMobile(mobile, map, to) || walk.IsRefused(from, to))
                {
                    return null;
                }

                from = to;
                cost += (int)direction % 2 == 1 ? 14 : 10;
            }

            // For some far goals the server gives a route that ends elsewhere.
            return from.X == goal.X && from.Y == goal.Y ? cost : (int?)null;
        }
    }
}
