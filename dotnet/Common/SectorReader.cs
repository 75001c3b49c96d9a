using System;
using System.Collections.Generic;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>
    /// Reads the server's sectors for one request at a time, since it has no event for most changes to them. A request
    /// may take several searches. The game stands still meanwhile, so each sector is read once for them all.
    /// </summary>
    internal sealed class SectorReader
    {
        /// <summary>The doors in the sectors that have been read, if doors matter to the mobile.</summary>
        public readonly List<Door> Doors = new List<Door>();

        public readonly LiveBlocks Blocks = new LiveBlocks();

        /// <summary>Any other item has no part in a step.</summary>
        private const TileFlag AffectsSteps = TileFlag.Impassable | TileFlag.Surface | TileFlag.Wet;

        private readonly PinnedList<SwbItem> items = new PinnedList<SwbItem>();
        private readonly PinnedList<SwbMobile> mobiles = new PinnedList<SwbMobile>();
        private readonly LiveMultis multis = new LiveMultis();
        private long request;

        public ServedMap Served { get; private set; }

        public Mobile Mobile { get; private set; }

        /// <summary>Whether a door can stop the mobile, though a plain search lets it pass.</summary>
        public bool MindsDoors { get; private set; }

        /// <summary>Whether a sector that has been read has a house.</summary>
        public bool HasHouses { get; private set; }

        /// <summary>Whether one has a mobile other than the request's own.</summary>
        public bool HasOthers { get; private set; }

        public void Begin(ServedMap served, Mobile mobile, bool trustsRecentHashes)
        {
            request++;
            Blocks.Begin(served, trustsRecentHashes);
            Served = served;
            Mobile = mobile;
            MindsDoors = Movers.OpensDoors(mobile) || Host.HasSealedDoors && Movers.IsGhostly(mobile);
            HasHouses = HasOthers = false;
            items.Count = mobiles.Count = 0;
            Doors.Clear();
        }

        /// <summary>The sector that has a cell, with its things listed. Null off the map.</summary>
        public SectorState Read(int x, int y)
        {
            var sector = Served.SectorAt(x, y);
            if (sector != null && sector.Listed != request)
            {
                sector.Listed = request;
                ListItems(sector);
                ListMobiles(sector);
                if (sector.Houses != null)
                {
                    sector.Houses.Clear();
                }

                Host.AddHouses(Served.Map, sector.X, sector.Y, ref sector.Houses);
                HasHouses |= sector.Houses != null && sector.Houses.Count > 0;
            }

            return sector;
        }

        /// <summary>Reads every sector that a rectangle reaches into.</summary>
        public void ReadAll(int west, int north, int east, int south)
        {
            for (var y = north & -SectorState.Side; y <= south; y += SectorState.Side)
            {
                for (var x = west & -SectorState.Side; x <= east; x += SectorState.Side)
                {
                    Read(x, y);
                }
            }
        }

        /// <summary>Gives a search all that a sector holds but its barriers. It is valid until the next call.</summary>
        public void Lend(SectorState sector, bool withMobiles, ref SwbSector answer)
        {
            if (sector.Compared != request)
            {
                sector.Compared = request;
                multis.Compare(Served.Map, sector);
                Blocks.Lend(sector, ref answer);
            }

            multis.Lend(sector, ref answer);
            answer.contents.items = items.AddressOf(sector.FirstItem);
            answer.contents.item_count = (IntPtr)sector.ItemCount;
            answer.contents.mobiles = mobiles.AddressOf(sector.FirstMobile);
            answer.contents.mobile_count = (IntPtr)(withMobiles ? sector.MobileCount : 0);
        }

        private void ListItems(SectorState sector)
        {
            var table = TileData.ItemTable;
            int count = items.Count, lastId = TileData.MaxItemValue;
            var listed = Host.ItemsIn(Served.Map, sector.X, sector.Y);
            for (var i = 0; i < listed.Count; i++)
            {
                var item = listed[i];
                var id = item.ItemID;
                var flags = (uint)id <= (uint)lastId ? table[id].Flags : TileFlag.None;
                if ((flags & AffectsSteps) == 0 || item is BaseMulti || !sector.Contains(item.X, item.Y))
                {
                    continue;
                }

                items.Reserve(1);
                Describe(item, id, flags, ref items.Values[items.Count++]);
                if (MindsDoors && Door.IsTakenForOne(id, flags))
                {
                    Doors.Add(new Door(item));
                }
            }

            sector.FirstItem = count;
            sector.ItemCount = items.Count - count;
        }

        private void ListMobiles(SectorState sector)
        {
            sector.FirstMobile = mobiles.Count;
            var listed = Host.MobilesIn(Served.Map, sector.X, sector.Y);
            for (var i = 0; i < listed.Count; i++)
            {
                var mobile = listed[i];
                if (mobile != Mobile && sector.Contains(mobile.X, mobile.Y))
                {
                    mobiles.Reserve(1);
                    Describe(mobile, ref mobiles.Values[mobiles.Count++]);
                    HasOthers = true;
                }
            }

            sector.MobileCount = mobiles.Count - sector.FirstMobile;
        }

        private static void Describe(Item item, int id, TileFlag flags, ref SwbItem entry)
        {
            entry.serial = (uint)item.Serial.Value;
            entry.id = (ushort)id;
            entry.position.x = item.X;
            entry.position.y = item.Y;
            entry.position.z = item.Z;

            // Only a container's steps can depend on whether it is seen.
            entry.flags = (item.Movable ? Native.SWB_MOVABLE : 0)
                | ((flags & TileFlag.Container) != 0 && !item.Visible ? Native.SWB_INVISIBLE : 0);
        }

        private static void Describe(Mobile mobile, ref SwbMobile entry)
        {
            entry.serial = (uint)mobile.Serial.Value;
            entry.position.x = mobile.X;
            entry.position.y = mobile.Y;
            entry.position.z = mobile.Z;
            entry.state = Movers.StateOf(mobile);
        }
    }
}
