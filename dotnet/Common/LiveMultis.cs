using System;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// Gives the parts of all a sector's multis as one design, which is made again whenever one of them changes.
    /// </summary>
    /// <remarks>
    /// The parts come from the call that the server's step rule uses, and not from each multi's own list. Where the
    /// rectangles of two multis overlap, ModernUO's call misses some parts of the second, and a route must miss them too.
    /// </remarks>
    internal sealed class LiveMultis
    {
        private readonly PinnedList<SwbMulti> lent = new PinnedList<SwbMulti>();
        private readonly PinnedList<SwbPart> parts = new PinnedList<SwbPart>();
        private readonly List<StaticTile> pile = new List<StaticTile>();

        public static void Forget(SectorState sector)
        {
            Library.Check(Native.swb_design_free(sector.Design));
            sector.Design = IntPtr.Zero;
            sector.Multis = null;
        }

        /// <summary>Brings the sector's design up to date.</summary>
        public void Compare(Map map, SectorState sector)
        {
            var multis = Host.MultisIn(map, sector.X, sector.Y);
            var isSame = multis.Count == (sector.Multis == null ? 0 : sector.Multis.Length);
            for (var i = 0; isSame && i < multis.Count; i++)
            {
                isSame = sector.Multis[i].Matches(multis[i]);
            }

            if (!isSame)
            {
                Forget(sector);
                if (multis.Count > 0)
                {
                    sector.Design = ReadDesign(map, sector);
                    sector.Multis = multis.ConvertAll(multi => new Placement(multi)).ToArray();
                }
            }
        }

        /// <summary>Gives a search the sector's design. It is valid until the next call.</summary>
        public void Lend(SectorState sector, ref SwbSector answer)
        {
            if (sector.Multis != null)
            {
                var corner = new SwbPosition { x = sector.X, y = sector.Y };
                lent.Count = 0;
                lent.Add(new SwbMulti { design = sector.Design, position = corner });
                answer.contents.multis = lent.AddressOf(0);
                answer.contents.multi_count = (IntPtr)1;
            }
        }

        private IntPtr ReadDesign(Map map, SectorState sector)
        {
            parts.Count = 0;
            parts.Reserve(1);
            for (short dy = 0; dy < SectorState.Side && sector.Y + dy < map.Height; dy++)
            {
                for (short dx = 0; dx < SectorState.Side && sector.X + dx < map.Width; dx++)
                {
                    pile.Clear();
                    Host.AddMultiTiles(map, sector.X + dx, sector.Y + dy, pile);
                    foreach (var tile in pile)
                    {
                        parts.Add(new SwbPart { id = (ushort)tile.ID, dx = dx, dy = dy, dz = (short)tile.Z });
                    }
                }
            }

            IntPtr design;
            Library.Check(Native.swb_design_new(ref parts.Values[0], (IntPtr)parts.Count, out design));
            return design;
        }
    }
}
