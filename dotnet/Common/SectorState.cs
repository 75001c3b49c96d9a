using System;
using System.Collections.Generic;
using Server;
using Server.Items;
using Server.Regions;

namespace SwbPlugin
{
    /// <summary>What the plug-in remembers of a sector of 16 x 16 cells.</summary>
    internal sealed class SectorState
    {
        public const int Side = 16;

        /// <summary>Its north-west cell.</summary>
        public int X, Y;

        /// <summary>The last request that listed its things, and the last that looked at its blocks and multis.</summary>
        public long Listed, Compared;

        /// <summary>Where its items and its mobiles are in that request's lists.</summary>
        public int FirstItem, ItemCount, FirstMobile, MobileCount;

        /// <summary>The regions of the houses that reach into it, or null if none ever has.</summary>
        public List<HouseRegion> Houses;

        /// <summary>The hashes of its blocks' parts, as the library has them.</summary>
        public uint[] Hashes;

        /// <summary>The second until which those may be trusted, or 0 if the library may not have those blocks.</summary>
        public long TrustedUntil;

        /// <summary>A bit for each of those hashes on which the present request's answer relies.</summary>
        public long ReliedOn;

        /// <summary>Its multis when their parts were last read.</summary>
        public Placement[] Multis;

        /// <summary>Those parts, as one of the library's designs. Zero if there are no multis.</summary>
        public IntPtr Design;

        /// <summary>Some servers keep all that is past a map's last whole sector in one list.</summary>
        public bool Contains(int x, int y)
        {
            return (uint)(x - X | y - Y) < Side;
        }
    }

    /// <summary>
    /// All that decides where a multi's parts are. Turning a boat or committing a design gives a multi other
    /// components, and adding or removing one part in place gives them another list.
    /// </summary>
    internal struct Placement
    {
        private readonly int x, y, z;
        private readonly MultiComponentList components;
        private readonly MultiTileEntry[] list;

        public Placement(BaseMulti multi)
        {
            x = multi.X;
            y = multi.Y;
            z = multi.Z;
            components = multi.Components;
            list = components.List;
        }

        public bool Matches(BaseMulti multi)
        {
            return multi.X == x && multi.Y == y && multi.Z == z
                && multi.Components == components && components.List == list;
        }
    }
}
