-- A ledger or an inventory counts its writes, so that a client can tell when the server has lost some. The record is
-- "number run inherited accepted lost":
--
--   number     how many batches have changed it
--   run        the server process on which it was last written, or '-' if that is unknown
--   inherited  the number that this process started from. Writes that it has done since cannot hide a loss
--   accepted   when a loss was last accepted, or 0
--   lost       1 while writes are refused
--
-- What a client has *seen* is "number run time", of the last write that was acknowledged to it, or '' for nothing.
-- @include include/envelope
-- @include include/values
local UNKNOWN_RUN = '-'
local NEVER_WRITTEN = '0 - 0 0 0'

-- Returns the version as it would be stored now. It also has `stored_run`, and `newly_lost` if what the client has seen
-- shows a loss that is not stored yet. `stored` is the key's value, or false.
local function parse_version(key, stored, seen)
  local number, stored_run, inherited, accepted, lost =
    string.match(stored or NEVER_WRITTEN, '^(%d+) (%S+) (%d+) (%d+) ([01])$')
  if not number then
    error(FOREIGN_VALUE, 0)
  end
  local run = expected_run_id() or stored_run
  local version = {
    key = key, number = number + 0, run = run, inherited = (run == stored_run and inherited or number) + 0,
    accepted = accepted + 0, lost = lost == '1', stored_run = stored_run,
  }
  local seen_number, seen_run, seen_at = string.match(seen, '^(%d+) (%S+) (%d+)$')
  local kept = (seen_run == run or seen_run == UNKNOWN_RUN) and version.number or version.inherited
  if seen_number and not version.lost and seen_number + 0 > kept and seen_at + 0 > version.accepted then
    version.lost, version.newly_lost = true, true
  end
  return version
end

local function read_version(key, seen)
  return parse_version(key, redis.call('GET', key), seen)
end

local function save_version(version)
  redis.call('SET', version.key, string.format('%d %s %d %d %d',
    version.number, version.run, version.inherited, version.accepted, version.lost and 1 or 0))
end
