-- A lock's hash. Nothing else reads or writes it.
--
-- Each holder is a field, named by its ticket's id, with the value "token expiry weight handed since label". `handed`
-- is 1 for a short grant that a waiter was given from the line, until its first renewal.
--
-- The field '#' is the summary, "last used soonest latest cursor seen":
--
--   last     the last number that was given out, as a token or as a position in line
--   used     the sum of the holders' weights
--   soonest  no holder expires before this
--   latest   no holder expires after this
--   cursor   where the sweep for expired holders goes on
--   seen     what `soonest` will be when that sweep ends
-- @include include/values
local SUMMARY = '#'
local FIRST_PAGE = '0'

-- 2 ^ 53, which is later than any time.
local NEVER = 9007199254740992
local NEVER_TEXT = '9007199254740992'

-- The hash outlives its last lease by this long, so that tokens go on rising if the clock is set back.
local KEPT_AFTER_USE = 10e6
local KEPT_AFTER_USE_MILLIS = '10000'

-- Suffixes of an id: of a lease that was revoked and is not yet released, and of one that was released before the end
-- of its minimum hold.
local REVOKED = '!'
local MINIMUM_HOLD = '~'

-- Both take text, so that a number which is stored several times is converted only once.
local function format_holder(token, expiry, weight, handed, since, label)
  return token .. ' ' .. expiry .. ' ' .. weight .. ' ' .. handed .. ' ' .. since .. ' ' .. label
end

local function format_summary(last, used, soonest, latest, cursor, seen)
  return last .. ' ' .. used .. ' ' .. soonest .. ' ' .. latest .. ' ' .. cursor .. ' ' .. seen
end

-- Returns nil for a holder that is not stored.
local function parse_holder(stored)
  if not stored then
    return nil
  end
  local token, expiry, weight, handed, since, label = string.match(stored, '^(%d+) (%d+) (%d+) ([01]) (%d+) (.*)$')
  if not token then
    error(FOREIGN_VALUE, 0)
  end
  return {
    token = token + 0, expiry = expiry + 0, weight = weight + 0, handed = handed == '1', since = since + 0,
    label = label,
  }
end

-- Returns the lock as the functions below take it. They change its summary in memory, and `save_lock` stores that.
-- `work` counts the holders and waiters that this call goes through.
local function parse_lock(key, summary, now)
  local last, used, soonest, latest, cursor, seen = 0, 0, NEVER, 0, FIRST_PAGE, NEVER
  if summary then
    last, used, soonest, latest, cursor, seen = string.match(summary, '^(%d+) (%d+) (%d+) (%d+) (%d+) (%d+)$')
    if not last then
      error(FOREIGN_VALUE, 0)
    end
    latest = latest + 0
  end
  return {
    key = key, now = now, stored_summary = summary, stored_latest = latest, work = 0,
    last = last + 0, used = used + 0, soonest = soonest + 0, latest = latest, cursor = cursor, seen = seen + 0,
  }
end

local function read_summary(key)
  return redis.call('HGET', key, SUMMARY)
end

local function read_lock(key, now)
  return parse_lock(key, read_summary(key), now)
end

-- Returns the summary and one holder as they are stored, each false if it is absent.
local function read_summary_and_holder(key, id)
  return unpack(redis.call('HMGET', key, SUMMARY, id))
end

local function save_lock(lock)
  -- With one holder these three are the same, and are converted once.
  local soonest = digits(lock.soonest)
  local latest = lock.latest == lock.soonest and soonest or digits(lock.latest)
  local seen = lock.seen == lock.soonest and soonest or digits(lock.seen)
  local last, used = digits(lock.last), digits(lock.used)
  local summary = format_summary(last, used, soonest, latest, lock.cursor, seen)
  if lock.last > 0 and summary ~= lock.stored_summary then
    redis.call('HSET', lock.key, SUMMARY, summary)
    local used_until = math.max(lock.latest, lock.last, lock.now)
    -- Joining the line leaves the expiry as the holder has set it.
    if not lock.stored_summary or used_until ~= lock.stored_latest then
      expire_at(lock.key, used_until + KEPT_AFTER_USE)
    end
    -- A call may save again, and may have changed the summary back by then.
    lock.stored_summary = summary
  end
end

-- Gives out a token or a position in line: the time, or the next number up if the clock has not passed the last one.
local function next_number(lock)
  lock.last = math.max(lock.last + 1, lock.now)
  return lock.last
end

local function has_holder(key, id)
  return redis.call('HEXISTS', key, id) == 1
end

local function read_holder(lock, id)
  return parse_holder(redis.call('HGET', lock.key, id))
end

-- Stores a holder whose weight is counted in `lock.used` already.
local function write_holder(lock, id, holder)
  local expiry = holder.expiry
  local token, ends, weight = digits(holder.token), digits(expiry), digits(holder.weight)
  local handed, since = holder.handed and '1' or '0', holder.since == holder.token and token or digits(holder.since)
  redis.call('HSET', lock.key, id, format_holder(token, ends, weight, handed, since, holder.label))
  lock.soonest = expiry < lock.soonest and expiry or lock.soonest
  lock.seen = expiry < lock.seen and expiry or lock.seen
  lock.latest = expiry > lock.latest and expiry or lock.latest
end

-- A grant's `since` is never above its token. So one that is marks a holder that was restored.
local function was_restored(holder)
  return holder.since > holder.token
end

-- Returns the `since` for a restored holder. On a clock that is behind its token, that goes without the mark.
local function restored_since(token, since, now)
  return math.max(since, math.min(token + 1, now))
end

-- Deletes a holder, and leaves its weight counted. Returns whether it was there.
local function delete_holder(lock, id)
  return redis.call('HDEL', lock.key, id) == 1
end

local function free_weight(lock, weight)
  lock.used = lock.used - weight
  if lock.used == 0 then
    lock.soonest, lock.latest, lock.cursor, lock.seen = NEVER, 0, FIRST_PAGE, NEVER
  end
end

local function delete_all_holders(lock)
  redis.call('UNLINK', lock.key)
  lock.stored_summary = false
  free_weight(lock, lock.used)
end

-- Returns about `count` holders, each with its `id`, and the next page's cursor, which is FIRST_PAGE after the last.
local function scan_holders(lock, cursor, count)
  local page, holders = redis.call('HSCAN', lock.key, cursor, 'COUNT', count), {}
  local fields = page[2]
  for i = 1, #fields, 2 do
    if fields[i] ~= SUMMARY then
      local holder = parse_holder(fields[i + 1])
      holder.id, holders[#holders + 1] = fields[i], holder
    end
  end
  return holders, page[1]
end

local HOLDERS_PER_PAGE = '250'

-- As `scan_holders`, but without those that have expired.
local function live_holders(lock, cursor)
  local holders, next_cursor = scan_holders(lock, cursor, HOLDERS_PER_PAGE)
  local live = {}
  for _, holder in ipairs(holders) do
    if holder.expiry > lock.now then
      live[#live + 1] = holder
    end
  end
  return live, next_cursor
end

-- Most locks have one holder at a time. The functions below serve that case, and store what those above would.
-- They look only at the first fields and keep numbers as text, since converting them all costs as much as the
-- commands do.

-- Returns whether nobody holds the lock, and the time can be the next token.
local function is_unused(summary, now)
  local last = string.match(summary or '0 0 ', '^(%d+) 0 ')
  return last and last + 0 < now
end

-- Returns the holder and the summary of a lock that is granted now, and until when its hash is kept.
local function format_only_holder(weight, handed, label, now, expiry)
  local token, ends, kept_until_millis = digits(now), digits(expiry), (expiry + KEPT_AFTER_USE) / 1000 + 1
  local holder = format_holder(token, ends, weight, handed, token, label)
  return holder, format_summary(token, weight, ends, ends, FIRST_PAGE, ends), digits(kept_until_millis)
end

-- Takes what `format_only_holder` has returned.
local function write_only_holder(key, id, holder, summary, kept_until)
  redis.call('HSET', key, id, holder, SUMMARY, summary)
  redis.call('PEXPIREAT', key, kept_until)
end

-- Returns the summary's `last`, `used` and `soonest`, if every holder is live and the time can be the next number.
local function peek_at_holders(summary, now)
  local last, used, soonest = string.match(summary or '', '^(%d+) (%d+) (%d+) ')
  if last and last + 0 < now and soonest + 0 > now then
    return last, used, soonest
  end
end

-- Stores that the time has been given out as a position in line.
local function write_last_number(key, summary, now)
  redis.call('HSET', key, SUMMARY, digits(now) .. string.match(summary, ' .*'))
end

-- Deletes a holder if it is live and is the only one. Returns the last number that was given out, if it did. The caller
-- goes on with `write_only_holder` or `write_unused`.
local function delete_only_holder(key, id, weight, now)
  local last, used = peek_at_holders(read_summary(key), now)
  return used == weight and redis.call('HDEL', key, id) == 1 and last
end

local function write_unused(key, last)
  redis.call('HSET', key, SUMMARY, format_summary(last, '0', NEVER_TEXT, '0', FIRST_PAGE, NEVER_TEXT))
  redis.call('PEXPIRE', key, KEPT_AFTER_USE_MILLIS)
end
