using System;
using System.Collections;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// A name in a spawner's list, and what it stands for. How a creature moves is learnt from one that a spawner has
    /// made, since making one just to ask it would have effects on the game.
    /// </summary>
    internal sealed class SnapshotEntry
    {
        private const int MostNames = 20000;

        private static readonly Dictionary<string, SnapshotEntry> Named = new Dictionary<string, SnapshotEntry>();
        private static int round;

        private readonly string name;
        private readonly Type type;
        private readonly bool isMobile;
        private string kind;
        private int seenInRound = -1;

        private SnapshotEntry(string name, Type type)
        {
            this.name = name;
            this.type = type;
            isMobile = typeof(Mobile).IsAssignableFrom(type) && !type.IsAbstract;
            IsKnown = isMobile || (typeof(Item).IsAssignableFrom(type) && !type.IsAbstract);
            kind = isMobile ? "creature" : IsKnown ? "item" : "unknown";
        }

        public bool IsKnown { get; private set; }

        /// <summary>Has each class looked at anew, in case staff had altered the one creature that was seen.</summary>
        public static void BeginRound()
        {
            round++;
            if (Named.Count > MostNames)
            {
                Named.Clear();
            }
        }

        /// <summary>The entry that all spawners share for a name.</summary>
        /// <param name="name">The name alone. Parameters can be anything, such as a player's name.</param>
        /// <param name="findClass">How the server finds a class.</param>
        public static SnapshotEntry Of(string name, Func<string, Type> findClass)
        {
            SnapshotEntry entry;
            name = name ?? "";
            if (!Named.TryGetValue(name, out entry))
            {
                Named[name] = entry = new SnapshotEntry(name, name.Length == 0 ? null : findClass(name));
            }

            return entry;
        }

        /// <summary>An entry for one spawner alone, whose parameters may change how the creature moves.</summary>
        public SnapshotEntry Apart()
        {
            return isMobile ? new SnapshotEntry(name, type) { kind = kind } : this;
        }

        /// <summary>Looks for one of its class among what a spawner has made, which may be null.</summary>
        public SnapshotEntry LearnFrom(object spawned)
        {
            if (isMobile && seenInRound != round && spawned != null)
            {
                foreach (var thing in (IEnumerable)spawned)
                {
                    var mobile = thing as Mobile;
                    if (mobile != null && mobile.GetType() == type && (mobile.CanSwim || !mobile.CantWalk))
                    {
                        kind = !mobile.CanSwim ? "walker" : mobile.CantWalk ? "swimmer" : "both";
                        seenInRound = round;
                        break;
                    }
                }
            }

            return this;
        }

        public SnapshotLine ToLine()
        {
            return new SnapshotLine().Add("name", SnapshotLine.Shorten(name)).Add("is", kind);
        }
    }
}
