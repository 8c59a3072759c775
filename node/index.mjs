import instance from "./instance.js";

// prettier-ignore
export const {
  Id, SortidError, find, findDamaged, identify, reseed, scheme, version,
  // Begin: written by scripts/generate-names.
  druuid, snowflake, instagram, discord, sonyflake, tsid, ticket, ulid, ksuid, objectid, xid,
  pushid, cuid, cuid2, nanoid, typeid, uuid1, uuid2, uuid3, uuid4, uuid5, uuid6, uuid7, uuid8,
  uuid, mastodon, tid, xray,
  // End: written by scripts/generate-names.
} = instance.sortid;
