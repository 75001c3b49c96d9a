// The C interface to swb. Generated from crates/ffi/src; do not edit. docs/embedding.md is the guide.
//
// Codes. Every function but swb_version and swb_last_error returns SWB_OK or the kind of its failure, and then
// swb_last_error has the message. A null pointer is a failure unless the comment allows it; an array may be null when
// its count is 0. No panic leaves the library. It installs no signal handler, maps no file, and keeps no thread
// running between calls.
//
// Pointers. A handle comes from one _open or _new function and goes to its _free function, in any order: no handle
// borrows from another. Every other pointer needs to be valid only during the call. Text is UTF-8 and ends with a NUL.
// Callbacks run on the calling thread, and must return normally.
//
// Threads. Any handle may pass from one thread to another.
//
//     SwbWorld, SwbGraph             any number of calls that take it as const at once, or one call that changes it
//     SwbDesign                      any number of calls at once
//     SwbShard, SwbQuery, SwbSearch  one call at a time; make a query and a search for each thread
//
// A call that would break these rules, also from a callback, fails with SWB_BUSY and does not wait. Never free a handle
// while another thread may use it.

#ifndef SWB_H
#define SWB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises if a program written for an earlier header would stop working.
#define SWB_VERSION_MAJOR 1

// Rises when something is added. A structure never changes within one major version.
#define SWB_VERSION_MINOR 2

// The greatest x or y, and with a minus sign the least. A position need not be on the map.
#define SWB_MAX_COORDINATE 1000000

// The kinds of land in a whole tile table.
#define SWB_LAND_KINDS 16384

// The kinds of item in a whole tile table.
#define SWB_ITEM_KINDS 65536

// A limit for a query's cache that suits a shard, in bytes.
#define SWB_DEFAULT_CACHE_LIMIT 40000000

// As the number of expansions in a slice, runs the search to its end.
#define SWB_WHOLE 4294967295

// How a call ended. Later versions may add kinds of failure.
enum SwbStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    SWB_OK = 0,
    // A pointer is null, or a number is out of range.
    SWB_INVALID_ARGUMENT = 1,
    // A file is missing, unreadable, unwritable or wrong, or there is no such map.
    SWB_FILE_ERROR = 2,
    // The scene refused a change.
    SWB_SCENE_ERROR = 3,
    // A handle is in use by another call.
    SWB_BUSY = 4,
    // The host's callback reported a failure.
    SWB_HOST_ERROR = 5,
    // A fault in the library. The handles that the call was changing can now only be freed.
    SWB_PANIC = 6,
    // A graph is out of date or for another sort of mover, or the map is too broken up for one.
    SWB_GRAPH_ERROR = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwbStatus SwbStatus;
#else
typedef uint32_t SwbStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a bake has an entry for a position, or why not.
enum SwbLookupKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It has.
    SWB_LOOKUP_HIT = 0,
    // The cell is not on the map.
    SWB_LOOKUP_OFF_MAP = 1,
    // A multi covers the cell or one of its neighbours.
    SWB_LOOKUP_MULTI = 2,
    // There is no bake, or it lacks the chunk.
    SWB_LOOKUP_NOT_BAKED = 3,
    // The chunk cannot be decoded.
    SWB_LOOKUP_DAMAGED = 4,
    // The cell has strata, and none is within 2 of the height.
    SWB_LOOKUP_NO_STRATUM = 5,
    // Neither the main entry nor a swim entry is within 2 of the height.
    SWB_LOOKUP_WRONG_HEIGHT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwbLookupKind SwbLookupKind;
#else
typedef uint32_t SwbLookupKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a search stands.
enum SwbOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No search has been started, or the last one has already given its outcome.
    SWB_IDLE = 0,
    // It needs another slice.
    SWB_UNFINISHED = 1,
    // It has found a route.
    SWB_FOUND = 2,
    // It is proved that there is no route within the request's bounds and greatest cost.
    SWB_UNREACHABLE = 3,
    // The budget ran out. The route leads to the nearest position that was reached.
    SWB_GAVE_UP = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwbOutcome SwbOutcome;
#else
typedef uint32_t SwbOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which end of a request is shut in.
enum SwbEnclosedEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Neither, for there is a route.
    SWB_NOT_ENCLOSED = 0,
    // The start has less room than the goal, or the same.
    SWB_START_ENCLOSED = 1,
    // The goal has less room.
    SWB_GOAL_ENCLOSED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwbEnclosedEnd SwbEnclosedEnd;
#else
typedef uint32_t SwbEnclosedEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The parts of a customised house. Keep one for as long as the house keeps its design: a sector's list counts as
// unchanged only if it names the same handle.
typedef struct SwbDesign SwbDesign;

// Which positions of a world lead to which, for one sort of mover. Mobiles play no part in it.
typedef struct SwbGraph SwbGraph;

// A cache and scratch space. One query serves any number of worlds, and notices their changes by itself.
typedef struct SwbQuery SwbQuery;

// Scratch space for one search at a time: 1 MB, and more after a long search. Use it again and again.
typedef struct SwbSearch SwbSearch;

// A server's folder or client folders, with the configuration and the tile table read. It holds no file open.
typedef struct SwbShard SwbShard;

// One map's terrain, its bake if that is fresh, and its scene of multis, items and mobiles.
typedef struct SwbWorld SwbWorld;

// What to open. Give `folder`, `client_folders`, or both; all else may be left null or zero.
typedef struct SwbShardOptions {
    // A server's folder, or one whose `Distribution` is one. Without it, the maps are the stock ones.
    const char *folder;
    // Client folders in search order, in place of the shard's own.
    const char *const *client_folders;
    // The number of client folders.
    size_t client_folder_count;
    // The client's version, such as "7.0.102.3", in place of the one that would be detected.
    const char *client_version;
    // A corrections file, or "none", in place of the shard's own corrections or the stock server's.
    const char *corrections;
    // Where the bakes are, in place of the shard's `Data/Pathfinding`, or with no shard the current folder.
    const char *bake_folder;
    // The name or the number of the only map to use.
    const char *map;
    // The width of the only map, in cells, up to 65535.
    uint32_t width;
    // Its height.
    uint32_t height;
} SwbShardOptions;

// Where `swb_world_open_decorated` reads the things on a map from.
typedef uint32_t SwbDataChoice;

// A kind of server, whose rules and stock corrections apply.
typedef uint32_t SwbServer;

// Something that a user should know, though it did not stop the work.
typedef struct SwbNotice {
    // A sentence that names the file and the remedy, valid until the shard's next call. Null if there are no more.
    const char *text;
    // The result may not be what the user wants. Other notices only explain a choice.
    bool is_warning;
} SwbNotice;

// A map that has files.
typedef struct SwbMap {
    // Its number, by which other calls name it. In a server's folder this is its index.
    uint32_t number;
    // False if its index is not its id, for then the server would not open its bake.
    bool can_be_baked;
} SwbMap;

// Is told that `done` of a map's `total` chunks are baked. Both are 0 while another process bakes the same file.
typedef void (*SwbBakeProgress)(void *context, uint64_t done, uint64_t total);

// One entry of a tile table.
typedef struct SwbTile {
    // Its flags, with the bits that `tiledata.mul` uses.
    uint64_t flags;
    // An item's height.
    uint8_t height;
    // 1 for an item that is named "hover over", on which flying movers land. Otherwise 0.
    uint8_t is_hover_over;
} SwbTile;

// An entry for which the host's table gives other steps or sight than the one that bakes are made with.
typedef struct SwbTileDifference {
    // Its id.
    uint16_t id;
    // It is a kind of land, not of item.
    bool is_land;
    // A corrections file can remove the difference. It cannot change land, or a name.
    bool can_be_corrected;
} SwbTileDifference;

// The ways in which a server's rules differ from ModernUO's, as a set of bits.
typedef uint32_t SwbRules;

// What a world was made from.
typedef struct SwbWorldInfo {
    // The map's number.
    uint32_t map;
    // Its width in cells.
    uint32_t width;
    // Its height in cells.
    uint32_t height;
    // Whether a bake is in use.
    bool has_bake;
    // The hash of the tile table, land and statics files, by which the server accepts a bake.
    uint64_t fingerprint;
    // The hash of the land and statics files alone, which ModernUO calls `MapFilesFingerprint`.
    uint64_t map_files_fingerprint;
} SwbWorldInfo;

// One tile of a design, placed relative to the multi's position.
typedef struct SwbPart {
    // Its entry in the tile table.
    uint16_t id;
    // Cells east.
    int16_t dx;
    // Cells south.
    int16_t dy;
    // Height above.
    int16_t dz;
} SwbPart;

// A cell and a height. The height is from -32768 to 32767.
typedef struct SwbPosition {
    // Cells east.
    int32_t x;
    // Cells south.
    int32_t y;
    // The height.
    int32_t z;
} SwbPosition;

// A house or a boat.
typedef struct SwbMulti {
    // Its own parts, or null to use `id`.
    const struct SwbDesign *design;
    // Its design in the client's multi files. Only the low 14 bits count.
    uint16_t id;
    // Where it is.
    struct SwbPosition position;
} SwbMulti;

// What an item is like, as a set of bits.
typedef uint32_t SwbItemFlags;

// A door, a crate, a spell field.
typedef struct SwbItem {
    // The host's own number for it. Multis, items and mobiles are numbered apart.
    uint32_t serial;
    // Its entry in the tile table.
    uint16_t id;
    // Where it is.
    struct SwbPosition position;
    // What it is like.
    SwbItemFlags flags;
} SwbItem;

// The state of a mobile, as a set of bits.
typedef uint32_t SwbMobileState;

// A player or a creature, as others meet it.
typedef struct SwbMobile {
    // The host's own number for it.
    uint32_t serial;
    // Where it is.
    struct SwbPosition position;
    // Its state. The dead, and hidden staff, are in nobody's way.
    SwbMobileState state;
} SwbMobile;

// All that a sector of 16 x 16 cells holds. Things on one cell count in the order given.
typedef struct SwbSectorContents {
    // Every multi whose rectangle reaches into the sector. The list speaks for this sector's cells alone.
    const struct SwbMulti *multis;
    // The number of multis.
    size_t multi_count;
    // The items whose position is in the sector.
    const struct SwbItem *items;
    // The number of items.
    size_t item_count;
    // The mobiles whose position is in the sector.
    const struct SwbMobile *mobiles;
    // The number of mobiles.
    size_t mobile_count;
} SwbSectorContents;

// A rectangle of cells, its edges included.
typedef struct SwbArea {
    // The least x.
    int32_t west;
    // The least y.
    int32_t north;
    // The greatest x.
    int32_t east;
    // The greatest y.
    int32_t south;
} SwbArea;

// Which steps a barrier refuses.
typedef uint32_t SwbBarrierKind;

// A box of positions that is closed to the movers of some groups, such as a private house or a locked door.
typedef struct SwbBarrier {
    // The host's number for the house or the door. Boxes with one serial are parts of one place.
    uint32_t serial;
    // Its cells.
    struct SwbArea area;
    // The lowest height of a landing that it closes.
    int16_t bottom;
    // The highest.
    int16_t top;
    // Which steps it refuses.
    SwbBarrierKind kind;
    // It stops a mover that is in any of these groups: see `SWB_FIRST_GROUP`.
    SwbMobileState closed_to;
    // Has the bit `1 << direction` if it lets a step in that direction land. Most barriers have 0.
    uint8_t open_ways;
} SwbBarrier;

// The land of one cell, or one static.
typedef struct SwbMapTile {
    // Its entry in the tile table.
    uint16_t id;
    // Its column in its block, from 0 to 7.
    uint8_t x;
    // Its row in its block, from 0 to 7.
    uint8_t y;
    // Its height.
    int8_t z;
} SwbMapTile;

// The land and the statics of 8 x 8 cells.
typedef struct SwbBlock {
    // The x of any of its cells.
    int32_t x;
    // The y of that cell.
    int32_t y;
    // 64 tiles, one for each cell, in any order.
    const struct SwbMapTile *land;
    // Those on one cell count in the order given.
    const struct SwbMapTile *statics;
    // The number of statics.
    size_t static_count;
} SwbBlock;

// The sort of a mover. The sorts differ at corners and among other mobiles.
typedef uint32_t SwbMoverKind;

// What a mover can do, as a set of bits.
typedef uint32_t SwbAbilities;

// Who is stepping.
typedef struct SwbMover {
    // Its sort.
    SwbMoverKind kind;
    // What it can do. A mover on foot needs `SWB_WALK`.
    SwbAbilities abilities;
    // Its state, and its groups.
    SwbMobileState state;
} SwbMover;

// Where a mover lands in each direction.
typedef struct SwbSteps {
    // Has the bit `1 << direction` if that step is allowed.
    uint32_t open;
    // For each direction, the height of the landing, or 0 if there is none.
    int32_t heights[8];
} SwbSteps;

// One of the eight directions, numbered as the game does.
typedef uint32_t SwbDirection;

// A position that may not exist.
typedef struct SwbPlace {
    // Whether there is one.
    bool exists;
    // The position, or zeros.
    struct SwbPosition position;
} SwbPlace;

// What a bake holds for a position. Unless `kind` is `SWB_LOOKUP_HIT`, the rest is zeros.
typedef struct SwbLookup {
    // Whether there is an entry.
    SwbLookupKind kind;
    // The entry's own height.
    int32_t z;
    // For a mover that walks and cannot swim.
    struct SwbSteps walk;
    // For a mover that swims and cannot walk.
    struct SwbSteps swim;
} SwbLookup;

// Which of a request's choices and optional fields apply, as a set of bits.
typedef uint32_t SwbRequestFlags;

// What to search for. All but the first three fields may be left at zero.
typedef struct SwbRequest {
    // Where the mover is.
    struct SwbPosition start;
    // Where it wants to be.
    struct SwbPosition goal;
    // Who it is.
    struct SwbMover mover;
    // The route may end this many cells from the goal.
    uint32_t range;
    // How many positions the search may expand before it gives up. 0 stands for 5000, or with `SWB_FAST` no limit.
    uint32_t budget;
    // What else applies.
    SwbRequestFlags flags;
    // The mover's own mobile in the scene, which is not in its way.
    uint32_t own_serial;
    // Every step must land in this area.
    struct SwbArea bounds;
    // A route that costs more than this does not count.
    uint32_t max_cost;
} SwbRequest;

// One step of a route.
typedef struct SwbStep {
    // Which way.
    SwbDirection direction;
    // Where it lands.
    struct SwbPosition to;
} SwbStep;

// The result of a search or of a slice.
typedef struct SwbRoute {
    // Where the search stands.
    SwbOutcome outcome;
    // 10 for each straight step and 14 for each diagonal one.
    uint32_t cost;
    // The positions that the search has expanded so far.
    uint32_t expanded;
    // The steps. They belong to the search, and are valid until its next call.
    const struct SwbStep *steps;
    // The number of steps.
    size_t step_count;
} SwbRoute;

// Fills in what a sector holds now, given its north-west cell, and returns true. `contents` begins empty, and the
// arrays must stay valid until the next callback or the end of the slice. False ends the search with `SWB_HOST_ERROR`.
// `SwbSector` says how to give barriers and changed blocks too.
typedef bool (*SwbReadSector)(void *context, int32_t x, int32_t y, struct SwbSectorContents *contents);

// Why a goal is out of reach.
typedef struct SwbEnclosure {
    // Which end is shut in.
    SwbEnclosedEnd end;
    // For the start, how many positions can be reached from it. For the goal, from how many it can be reached.
    uint64_t size;
} SwbEnclosure;

// All the positions that a mover can go to from one of them and come back from.
typedef struct SwbRegion {
    // One of its positions, which is the same for the whole region and so names it.
    struct SwbPosition place;
    // How many positions it has. 0 if there is no region.
    uint64_t size;
} SwbRegion;

// All that a search can ask of a sector. The `contents` that `SwbReadSector` is given are the first field of one of these,
// so a host that has barriers or edits its map casts that pointer to `SwbSector *`.
typedef struct SwbSector {
    // Its multis, items and mobiles.
    struct SwbSectorContents contents;
    // As for `swb_world_set_barriers`. They are taken only if the search's mover is in some group.
    const struct SwbBarrier *barriers;
    // The number of barriers.
    size_t barrier_count;
    // As for `swb_world_set_blocks`. Those that are not listed stay as they are.
    const struct SwbBlock *blocks;
    // The number of blocks.
    size_t block_count;
} SwbSector;

// Towards a lower y.
#define SWB_NORTH 0

// The game calls it "right".
#define SWB_NORTH_EAST 1

// Towards a greater x.
#define SWB_EAST 2

// The game calls it "down".
#define SWB_SOUTH_EAST 3

// Towards a greater y.
#define SWB_SOUTH 4

// The game calls it "left".
#define SWB_SOUTH_WEST 5

// Towards a lower x.
#define SWB_WEST 6

// The game calls it "up".
#define SWB_NORTH_WEST 7

// A creature with no master.
#define SWB_CREATURE 0

// A creature with a master.
#define SWB_PET 1

// A player.
#define SWB_PLAYER 2

// Can walk.
#define SWB_WALK 1

// Can swim.
#define SWB_SWIM 2

// Is in flight.
#define SWB_FLY 4

// Passes doors.
#define SWB_DOORS 8

// Moves over movable obstacles.
#define SWB_OBSTACLES 16

// Passes spell fields, as players do outside Felucca.
#define SWB_FIELDS 32

// A ghost, or a dead pet.
#define SWB_DEAD 1

// Hidden from view.
#define SWB_HIDDEN 2

// A member of the shard's staff.
#define SWB_STAFF 4

// A mover's state can also have the bits `SWB_FIRST_GROUP << n`, for n from 0 to 7. They are the groups that it is in,
// which decide the barriers that stop it. What each group means is the host's choice.
#define SWB_FIRST_GROUP 256

// All eight groups.
#define SWB_ALL_GROUPS 65280

// The shard's own snapshot of its live world if it has one, and otherwise its data files.
#define SWB_USUAL_DATA 0

// The shard's data files, though it has a snapshot.
#define SWB_DATA_FILES 1

// The snapshot that is named. With no `folder`, it also tells the maps, the client folders and the settings.
#define SWB_SNAPSHOT 2

// That of the folder or the snapshot, and otherwise ModernUO.
#define SWB_USUAL_SERVER 0

// ModernUO.
#define SWB_MODERNUO 1

// ServUO.
#define SWB_SERVUO 2

// RunUO.
#define SWB_RUNUO 3

// A step never looks at mobiles. A route still avoids them.
#define SWB_RULE_NO_MOBILES 1

// Mobiles can block a landing whatever the ground is.
#define SWB_RULE_MOBILES_ALWAYS 2

// A mover that crosses obstacles ignores only the Impassable ones.
#define SWB_RULE_MOVABLE_SURFACES 4

// An invisible item that is flagged Container is in nobody's way.
#define SWB_RULE_HIDDEN_CONTAINERS 8

// The flag HoverOver counts like the name "hover over".
#define SWB_RULE_HOVER_FLAG 16

// Flight changes nothing.
#define SWB_RULE_NO_HOVER 32

// Land that is Wet and not Impassable carries every mover.
#define SWB_RULE_WET_LAND 64

// Items on the cell where a line of sight is walked to block it like any other.
#define SWB_RULE_END_ITEMS 128

// So do doors on the cell where it is walked from.
#define SWB_RULE_LOW_DOORS 256

// A cell's parts of multis come before its statics.
#define SWB_RULE_PARTS_FIRST 512

// A multi with no part on a cell does not hide the parts of later multis there.
#define SWB_RULE_ALL_MULTIS 1024

// Impassable land bars a spawn even where it is a cave mouth or a void.
#define SWB_RULE_ABSENT_LAND_BARS 2048

// ServUO's, with its class `FastMovementImpl`. Its class `MovementImpl` has `SWB_RULE_MOBILES_ALWAYS` in place of
// `SWB_RULE_NO_MOBILES` and `SWB_RULE_MOVABLE_SURFACES`.
#define SWB_SERVUO_RULES 4061

// RunUO's, with its class `MovementImpl`.
#define SWB_RUNUO_RULES 4066

// It can be picked up, so nobody lands on it.
#define SWB_MOVABLE 1

// Players cannot see it, so it does not block their sight.
#define SWB_INVISIBLE 2

// Those that land in it. It also counts as a wall beside a diagonal step, as a locked door does.
#define SWB_SOLID 0

// Those that land in it. A diagonal step may cut its corner.
#define SWB_FORBIDDEN 1

// Those that land in it from outside. A mover that is already in the place can walk about there, and leave.
#define SWB_NO_ENTRY 2

// The route may end on any floor. Otherwise it ends less than 16 from the goal's height.
#define SWB_ANY_HEIGHT 1

// `own_serial` applies.
#define SWB_HAS_OWN_SERIAL 2

// `bounds` applies.
#define SWB_HAS_BOUNDS 4

// `max_cost` applies.
#define SWB_HAS_MAX_COST 8

// A route of nearly the cheapest cost will do. That is faster only with a graph, and with no bounds or greatest cost.
#define SWB_FAST 16

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, as `major << 16 | minor`. Check that the major version is the header's, and that the minor
// one is at least the header's.
uint32_t swb_version(void);

// The message of this thread's last failed call, or empty text. It is valid until another call on this thread fails.
const char *swb_last_error(void);

// Opens a shard as its server would, or client folders. No map's files are read yet.
SwbStatus swb_shard_open(const struct SwbShardOptions *options, struct SwbShard **shard);

// `swb_shard_open`, with a choice of what is on the maps and of whose rules apply. `snapshot` is a file for
// `SWB_SNAPSHOT`, and otherwise null.
SwbStatus swb_shard_open_with(const struct SwbShardOptions *options,
                              SwbDataChoice data,
                              const char *snapshot,
                              SwbServer server,
                              struct SwbShard **shard);

// Frees a shard, or does nothing with null. Its worlds stay open.
SwbStatus swb_shard_free(struct SwbShard *shard);

// Takes the oldest notice that opening the shard, or any call on it since, has left.
SwbStatus swb_shard_next_notice(struct SwbShard *shard, struct SwbNotice *notice);

// Lists the maps that have files. It writes at most `capacity`, and sets `count` to the number of them all.
SwbStatus swb_shard_maps(struct SwbShard *shard, struct SwbMap *maps, size_t capacity, size_t *count);

// Whether a map's bake is whole, and was made from the map's present files.
SwbStatus swb_shard_is_bake_fresh(struct SwbShard *shard, uint32_t map, bool *is_fresh);

// Bakes a map on every core, unless its bake is fresh. The old file stays whole until the new one is.
//
// `progress` and its `context` may be null. A world that is already open takes the new bake at `swb_world_reload`.
SwbStatus swb_shard_refresh_bake(struct SwbShard *shard,
                                 uint32_t map,
                                 SwbBakeProgress progress,
                                 void *context,
                                 bool *was_baked);

// Gives the shard the host's own tile table, for the worlds that are opened or reloaded from now on.
//
// The arrays are indexed by id, and an entry past their end has no flags and no height. If the table differs from the
// one that bakes are made with, worlds go without their bakes, which changes their speed and not their steps.
SwbStatus swb_shard_set_tiles(struct SwbShard *shard,
                              const struct SwbTile *land,
                              size_t land_count,
                              const struct SwbTile *items,
                              size_t item_count);

// Lists where the host's table differs. It writes at most `capacity`, and sets `count` to the number of them all.
SwbStatus swb_shard_tile_differences(struct SwbShard *shard,
                                     struct SwbTileDifference *differences,
                                     size_t capacity,
                                     size_t *count);

// Writes the corrections that give the host's table, for bakes that are made once the shard is opened again.
//
// With a null `path` it writes the shard's `Configuration/swb-corrections.json`. A file that is replaced is kept, with
// `.bak` added to its name. `written` is set to the path, which is valid until the shard's next call.
SwbStatus swb_shard_write_corrections(struct SwbShard *shard, const char *path, const char **written);

// Reads a map's land and statics into memory, with its bake and the client's designs. The scene begins empty.
SwbStatus swb_world_open(struct SwbShard *shard, uint32_t map, struct SwbWorld **world);

// `swb_world_open`, with all that the shard's snapshot, or else its data files, put on the map, as the `swb` program has
// it. The serials are from 0x80000000 up. Locked doors and private houses bar wild creatures, by the last three groups.
// A notice tells the source and its age. It fails if that cannot be read whole.
SwbStatus swb_world_open_decorated(struct SwbShard *shard,
                                   uint32_t map,
                                   struct SwbWorld **world);

// Makes a world from no file, for a host that gives it each block before a question reads that: see `SwbSector` and
// `swb_world_set_blocks`. Until then a block has land of id 0 at height 0, and no statics. The tile table is as for
// `swb_shard_set_tiles`. The world has no designs but those of `swb_design_new`.
//
// It is fastest if, when a sector is first given, so are the five blocks that touch it to the south and the east.
SwbStatus swb_world_new(uint32_t map,
                        uint32_t width,
                        uint32_t height,
                        SwbRules rules,
                        const struct SwbTile *land,
                        size_t land_count,
                        const struct SwbTile *items,
                        size_t item_count,
                        struct SwbWorld **world);

// Frees a world, or does nothing with null.
SwbStatus swb_world_free(struct SwbWorld *world);

// Reads the map's files and its bake again, takes the shard's present tile table, and keeps the scene. After a failure
// the world is as it was.
SwbStatus swb_world_reload(struct SwbWorld *world, struct SwbShard *shard);

// Describes a world.
SwbStatus swb_world_info(const struct SwbWorld *world, struct SwbWorldInfo *info);

// Makes a design. Parts on one cell count in the order given.
SwbStatus swb_design_new(const struct SwbPart *parts, size_t count, struct SwbDesign **design);

// Frees a design, or does nothing with null. Multis that have the design keep it.
SwbStatus swb_design_free(struct SwbDesign *design);

// Places a multi under a serial that is not in use.
SwbStatus swb_world_add_multi(struct SwbWorld *world, uint32_t serial, const struct SwbMulti *multi);

// Moves a multi. What stands on it is the host's to move.
SwbStatus swb_world_move_multi(struct SwbWorld *world, uint32_t serial, struct SwbPosition position);

// Gives a multi another design of the client's, which is how a boat changes its heading.
SwbStatus swb_world_turn_multi(struct SwbWorld *world, uint32_t serial, uint16_t id);

// Gives a multi parts of its own.
SwbStatus swb_world_redesign_multi(struct SwbWorld *world, uint32_t serial, const struct SwbDesign *design);

// Takes a multi away.
SwbStatus swb_world_remove_multi(struct SwbWorld *world, uint32_t serial);

// Adds an item, or replaces the one with its serial.
SwbStatus swb_world_put_item(struct SwbWorld *world, const struct SwbItem *item);

// Takes an item away.
SwbStatus swb_world_remove_item(struct SwbWorld *world, uint32_t serial);

// Adds a mobile, or replaces the one with its serial.
SwbStatus swb_world_put_mobile(struct SwbWorld *world, const struct SwbMobile *mobile);

// Takes a mobile away.
SwbStatus swb_world_remove_mobile(struct SwbWorld *world, uint32_t serial);

// Says that the sector with the cell (x, y) in it now holds exactly these. Saying the same again costs one comparison.
//
// An item or a mobile that was elsewhere is moved here. Multis that were placed by serial are not affected. If one of
// the three lists is refused, those before it have been taken.
SwbStatus swb_world_set_sector(struct SwbWorld *world, int32_t x, int32_t y, const struct SwbSectorContents *contents);

// Says that the sector with the cell (x, y) in it now has exactly these barriers. The list speaks for this sector's cells
// alone, so list a barrier in every sector that it reaches into.
SwbStatus swb_world_set_barriers(struct SwbWorld *world,
                                 int32_t x,
                                 int32_t y,
                                 const struct SwbBarrier *barriers,
                                 size_t count);

// Replaces the land and the statics of some blocks. Giving a block what it has already changes nothing. If one is refused,
// those before it have been taken.
SwbStatus swb_world_set_blocks(struct SwbWorld *world,
                               const struct SwbBlock *blocks,
                               size_t count);

// Makes a query whose cache holds at most so many bytes. The limit changes its speed and never its answers.
SwbStatus swb_query_new(size_t cache_limit, struct SwbQuery **query);

// Frees a query, or does nothing with null.
SwbStatus swb_query_free(struct SwbQuery *query);

// Where a mover lands in each direction, by the rule that the server enforces.
SwbStatus swb_query_steps(struct SwbQuery *query,
                          const struct SwbWorld *world,
                          struct SwbPosition from,
                          struct SwbMover mover,
                          struct SwbSteps *steps);

// Where one step lands, if the server's rule allows it.
SwbStatus swb_query_step(struct SwbQuery *query,
                         const struct SwbWorld *world,
                         struct SwbPosition from,
                         SwbDirection direction,
                         struct SwbMover mover,
                         struct SwbPlace *landing);

// Whether `end` can be seen from `viewer`. Both are taken as given: a mobile's eyes are 14 above its feet.
SwbStatus swb_query_sight(struct SwbQuery *query,
                          const struct SwbWorld *world,
                          struct SwbPosition viewer,
                          struct SwbPosition end,
                          bool *has_sight);

// The lowest place on a cell where a mover can stand.
SwbStatus swb_query_lowest_place(struct SwbQuery *query,
                                 const struct SwbWorld *world,
                                 int32_t x,
                                 int32_t y,
                                 struct SwbMover mover,
                                 struct SwbPlace *place);

// The nearest place where a mover can stand, at most `range` cells away. The range is from 0 to 255.
SwbStatus swb_query_nearest_place(struct SwbQuery *query,
                                  const struct SwbWorld *world,
                                  struct SwbPosition centre,
                                  struct SwbMover mover,
                                  uint32_t range,
                                  struct SwbPlace *place);

// What the server would read from the bake. That knows no item and no corner, so move things by `swb_query_steps`.
SwbStatus swb_query_lookup(struct SwbQuery *query,
                           const struct SwbWorld *world,
                           struct SwbPosition at,
                           struct SwbLookup *lookup);

// Makes a search with nothing to do.
SwbStatus swb_search_new(struct SwbSearch **search);

// Frees a search, or does nothing with null.
SwbStatus swb_search_free(struct SwbSearch *search);

// Drops any search under way, and sets up another.
SwbStatus swb_search_start(struct SwbSearch *search, const struct SwbRequest *request);

// Runs one slice of a search, which expands at most so many positions.
//
// The world may change between slices, and the outcome is true of it when it is given.
SwbStatus swb_search_advance(struct SwbSearch *search,
                             const struct SwbWorld *world,
                             struct SwbQuery *query,
                             uint32_t expansions,
                             struct SwbRoute *route);

// `swb_search_advance` for a host that does not report its changes: the search asks for each sector that it reads.
//
// It asks once in each slice that reads the sector, and the last slice asks again for all that the search has read.
// `context` is passed on, and may be null. If a sector cannot be read or is refused, the search is dropped.
SwbStatus swb_search_advance_asking(struct SwbSearch *search,
                                    struct SwbWorld *world,
                                    struct SwbQuery *query,
                                    uint32_t expansions,
                                    SwbReadSector read_sector,
                                    void *context,
                                    struct SwbRoute *route);

// Gives an area that has every cell on which the outcome of the last `swb_search_advance_asking` depends. For a goal that
// is shut in, that is often far less than the search has read. The ground of its last cells has corners on the land
// to their south and east. If the outcome depends on no cell, west is greater than east.
SwbStatus swb_search_basis(struct SwbSearch *search,
                           struct SwbArea *area);

// Builds the graph of a world and its scene. It uses at most so many threads, up to 1024; 0 is one for each core.
SwbStatus swb_graph_new(const struct SwbWorld *world, struct SwbMover mover, uint32_t threads, struct SwbGraph **graph);

// Frees a graph, or does nothing with null.
SwbStatus swb_graph_free(struct SwbGraph *graph);

// Catches up with a world's multis and items, at the cost of the sectors where they have changed. Until then, a
// question about a world that has changed fails with `SWB_GRAPH_ERROR`.
SwbStatus swb_graph_update(struct SwbGraph *graph, const struct SwbWorld *world);

// Whether a request has a route, mobiles aside. The answer is exact. The request has no bounds and no greatest cost.
SwbStatus swb_graph_reach(const struct SwbGraph *graph,
                          const struct SwbWorld *world,
                          struct SwbQuery *query,
                          const struct SwbRequest *request,
                          bool *is_in_reach);

// `swb_graph_reach`, with the reason for a no. That takes longer, in proportion to the enclosed area.
SwbStatus swb_graph_enclosure(const struct SwbGraph *graph,
                              const struct SwbWorld *world,
                              struct SwbQuery *query,
                              const struct SwbRequest *request,
                              struct SwbEnclosure *enclosure);

// The region of a position, as of the last update. There is none unless the mover can stand at exactly that height.
SwbStatus swb_graph_region(const struct SwbGraph *graph, struct SwbPosition at, struct SwbRegion *region);

// `swb_search_advance` with a graph's help: a goal that is out of reach is known at once, and a request with
// `SWB_FAST` follows the graph. The graph must be up to date, and for the request's sort of mover.
SwbStatus swb_search_advance_with(struct SwbSearch *search,
                                  const struct SwbGraph *graph,
                                  const struct SwbWorld *world,
                                  struct SwbQuery *query,
                                  uint32_t expansions,
                                  struct SwbRoute *route);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SWB_H */
