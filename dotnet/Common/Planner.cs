using System;
using Server;

namespace SwbPlugin
{
    /// <summary>What a request has come to.</summary>
    internal struct Answer
    {
        /// <summary>Null if there is none.</summary>
        public Direction[] Route;

        public SwbOutcome Outcome;

        /// <summary>The route leads only up to a house or a door that keeps the mobile out.</summary>
        public bool IsBarred;
    }

    /// <summary>Chooses a mobile's route, with as few searches as it can.</summary>
    internal sealed class Planner
    {
        private readonly Settings settings;
        private readonly SectorReader sectors;
        private readonly Search search;
        private readonly Walk walk;
        private SwbRequest request;

        public Planner(Settings settings, SectorReader sectors)
        {
            this.settings = settings;
            this.sectors = sectors;
            search = new Search(sectors);
            walk = new Walk(sectors);
        }

        public Answer Plan(ServedMap served, Mobile mobile, SwbMover mover, Point3D start, Point3D goal)
        {
            request.start = Movers.PositionOf(start);
            request.goal = Movers.PositionOf(goal);
            request.mover = mover;
            request.flags = Native.SWB_HAS_BOUNDS;
            request.budget = (uint)settings.MaxExpansions;
            request.bounds.west = Math.Min(start.X, goal.X) - settings.MaxDetour;
            request.bounds.north = Math.Min(start.Y, goal.Y) - settings.MaxDetour;
            request.bounds.east = Math.Max(start.X, goal.X) + settings.MaxDetour;
            request.bounds.south = Math.Max(start.Y, goal.Y) + settings.MaxDetour;
            sectors.Begin(served, mobile, Host.IsSlowToHash);
            var answer = Plan(start, goal);
            if (!sectors.Blocks.HasTrusted)
            {
                return answer;
            }

            sectors.Blocks.RelyOn(start, answer.Route);
            if (sectors.Blocks.Confirm())
            {
                return answer;
            }

            sectors.Begin(served, mobile, false);
            return Plan(start, goal);
        }

        private Answer Plan(Point3D start, Point3D goal)
        {
            var answer = Plan(start, goal, Obstacles.Mobiles);

            // A pet whose only way is past someone takes it, as it does with the server's own search.
            if (!Arrives(answer) && sectors.HasOthers && Host.PushesPastMobiles(sectors.Mobile))
            {
                var pushing = Plan(start, goal, Obstacles.None);
                return Arrives(pushing) || answer.Route == null ? pushing : answer;
            }

            return answer;
        }

        private static bool Arrives(Answer answer)
        {
            return answer.Outcome == SwbOutcome.SwbFound && !answer.IsBarred;
        }

        /// <summary>
        /// Most routes are refused by no house or door, and being the cheapest of all, they are also the cheapest that
        /// is allowed. So most need no second search.
        /// </summary>
        private Answer Plan(Point3D start, Point3D goal, Obstacles mobiles)
        {
            var answer = Run(mobiles);
            if (answer.Route == null || !IsRefused(start))
            {
                return answer;
            }

            if (!Houses.SealOff(sectors, start, goal))
            {
                var wayRound = Run(mobiles | Obstacles.SealedDoors | Obstacles.HousesAndDoors);
                if (wayRound.Outcome == SwbOutcome.SwbFound || wayRound.Outcome == answer.Outcome)
                {
                    return wayRound;
                }
            }

            // Houses and doors leave no way, so the route is the one that the step rule alone allows. It takes the
            // creature up to the barrier, and taming and sheltering go on as they do with the server's own search.
            if (HasSealedDoor())
            {
                answer = Run(mobiles | Obstacles.SealedDoors);
            }

            answer.IsBarred = answer.Route != null;
            return answer;
        }

        private bool HasSealedDoor()
        {
            foreach (var door in sectors.Doors)
            {
                if (door.IsSealed(sectors.Mobile))
                {
                    return true;
                }
            }

            return false;
        }

        private Answer Run(Obstacles avoided)
        {
            var answer = new Answer { Outcome = search.Run(request, avoided) };

            // A trial would count a part of a route as a whole one.
            var takesParts = settings.PartialRoutes && settings.Mode == Mode.On;
            if (search.StepCount > 0 && (answer.Outcome == SwbOutcome.SwbFound || takesParts))
            {
                var route = answer.Route = new Direction[search.StepCount];
                for (var step = 0; step < route.Length; step++)
                {
                    route[step] = search.DirectionOf(step);
                }
            }

            return answer;
        }

        /// <summary>Whether a house or a door would refuse a step of the last search's route.</summary>
        private bool IsRefused(Point3D from)
        {
            if (!sectors.HasHouses && sectors.Doors.Count == 0)
            {
                return false;
            }

            walk.Begin();
            for (var step = 0; step < search.StepCount; step++)
            {
                var to = search.LandingOf(step);
                if (walk.IsRefused(from, to))
                {
                    return true;
                }

                from = to;
            }

            return false;
        }
    }
}
