using System;
using System.Collections.Generic;
using Server;
using Server.Mobiles;

namespace SwbPlugin
{
    /// <summary>
    /// Decides who is stuck. A creature is if, for some seconds, its searches fail or take it nowhere; or if its AI
    /// gives up. One failed search says little: taming makes one, and so does a passing crowd.
    /// </summary>
    internal sealed class StuckWatch
    {
        /// <summary>In seconds, as are the next three.</summary>
        private const int Patience = 6;

        /// <summary>A creature that has not searched for this long has stopped trying.</summary>
        private const int LongestGap = 10;

        /// <summary>How long a creature is remembered after its last search. It counts once in that time.</summary>
        private const int Memory = 60;

        private const int BetweenPleas = 300;
        private const int LeastSearches = 3, MostWatched = 4096;

        /// <summary>A creature that is blocked steps from side to side, by up to this many cells.</summary>
        private const int Shuffle = 2;

        private readonly StuckPlaces places;
        private readonly Dictionary<BaseCreature, Pursuit> pursuits = new Dictionary<BaseCreature, Pursuit>();
        private readonly Dictionary<Mobile, int> pleas = new Dictionary<Mobile, int>();
        private int now;

        public StuckWatch(StuckPlaces places)
        {
            this.places = places;
        }

        /// <summary>Notes a search, whoever has answered it.</summary>
        public void Searched(BaseCreature creature, Point3D start, Point3D goal, bool hasRoute)
        {
            Pursuit pursuit;
            if (!pursuits.TryGetValue(creature, out pursuit))
            {
                if (pursuits.Count == MostWatched)
                {
                    return;
                }

                pursuits[creature] = pursuit = new Pursuit { Last = now, Start = start };
            }

            if (now - pursuit.Last > LongestGap || (hasRoute && !IsWithin(start, pursuit.Start, Shuffle)))
            {
                pursuit.Start = start;
                pursuit.Searches = 0;
                pursuit.IsCounted &= !hasRoute;
            }

            pursuit.Since = pursuit.Searches++ == 0 ? now : pursuit.Since;
            pursuit.Last = now;
            pursuit.Goal = goal;
        }

        /// <summary>Notes a player who asks for help as stuck. The menu and then a page are one plea.</summary>
        public void Pleaded(Mobile player, Map map, Point3D at)
        {
            if (SnapshotLine.IsReal(map) && !pleas.ContainsKey(player))
            {
                pleas[player] = now;
                places.Add(new StuckPlace { Map = map, At = at, Last = DateTime.UtcNow, Times = 1 });
            }
        }

        /// <summary>Runs once a second.</summary>
        public void Tick()
        {
            now++;
            foreach (var entry in pursuits)
            {
                if (!entry.Value.IsCounted && IsStuck(entry.Key, entry.Value))
                {
                    entry.Value.IsCounted = true;
                    Count(entry.Key, entry.Value.Goal);
                }
            }

            Forget(pursuits, entry => now - entry.Value.Last > Memory || entry.Key.Deleted);
            Forget(pleas, entry => now - entry.Value > BetweenPleas);
        }

        private static void Forget<TKey, TValue>(
            Dictionary<TKey, TValue> all, Predicate<KeyValuePair<TKey, TValue>> isOver)
        {
            var over = new List<TKey>();
            foreach (var entry in all)
            {
                if (isOver(entry))
                {
                    over.Add(entry.Key);
                }
            }

            over.ForEach(key => all.Remove(key));
        }

        private static bool IsWithin(Point3D a, Point3D b, int cells)
        {
            return Math.Abs(a.X - b.X) <= cells && Math.Abs(a.Y - b.Y) <= cells
                && Math.Abs(a.Z - b.Z) < Movers.BodyHeight;
        }

        /// <summary>Whether another of its pack has got to the target, and so only the pack is in its way.</summary>
        private static bool IsCrowdedOut(BaseCreature creature, Point3D goal)
        {
            foreach (Mobile other in creature.Map.GetMobilesInRange(goal, 1))
            {
                if (other.Combatant != null && ReferenceEquals(other.Combatant, creature.Combatant)
                    && IsWithin(other.Location, goal, 1))
                {
                    return true;
                }
            }

            return false;
        }

        private static string MoverOf(BaseCreature creature)
        {
            return (creature.Controlled ? "pet" : "creature")
                + (creature.CanSwim ? ",swim" : "")
                + (creature.CantWalk ? ",no-walk" : "")
                + (SnapshotMembers.Flag(creature, "Flying") ? ",flying" : "")
                + (creature.CanOpenDoors ? ",doors" : "")
                + (creature.CanMoveOverObstacles ? ",obstacles" : "")
                + (creature.IsDeadBondedPet ? ",dead" : "");
        }

        private bool IsStuck(BaseCreature creature, Pursuit pursuit)
        {
            if (IsWithin(creature.Location, pursuit.Goal, 1))
            {
                pursuit.Searches = 0;
                return false;
            }

            // The AI's flag can be left over from an earlier target, so it must have been seen to rise.
            var hasGivenUp = SnapshotHost.HasGivenUp(creature);
            pursuit.WasTrying |= !hasGivenUp;
            var isInVain = pursuit.Searches >= LeastSearches && pursuit.Last - pursuit.Since >= Patience
                && now - pursuit.Last <= 1;
            var canMove = (creature.CanSwim || !creature.CantWalk) && !creature.Frozen && !creature.Paralyzed;
            return (isInVain || (hasGivenUp && pursuit.WasTrying)) && canMove
                && SnapshotLine.IsReal(creature.Map) && !IsCrowdedOut(creature, pursuit.Goal);
        }

        private void Count(BaseCreature creature, Point3D goal)
        {
            places.Add(new StuckPlace
            {
                Map = creature.Map,
                At = creature.Location,
                Last = DateTime.UtcNow,
                Times = 1,
                Class = creature.GetType().Name,
                Mover = MoverOf(creature),
                Goal = goal,
            });
        }

        private sealed class Pursuit
        {
            /// <summary>The searches since it last got anywhere, and the seconds of the first and the last.</summary>
            public int Searches, Since, Last;

            public Point3D Start, Goal;
            public bool IsCounted, WasTrying;
        }
    }
}
