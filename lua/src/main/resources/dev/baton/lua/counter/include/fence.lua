-- A *fence* keeps the first release away from a ledger or an inventory that uses something it would damage. One of
-- the object's hashes gets a new name, and a string takes its place. That release's scripts read the hash before they
-- write, so they fail with WRONGTYPE. A fence is never taken down.
-- @include include/values
local FENCE = 'upgraded'

-- Takes what MGET has given for the key, which is false for a hash.
local function is_fence(stored)
  if stored and stored ~= FENCE then
    error(FOREIGN_VALUE, 0)
  end
  return stored == FENCE
end

local function is_fenced(key)
  return is_fence(redis.call('MGET', key)[1])
end

-- A script does this before it saves its receipt or any change, since an ACL for the first release denies RENAME.
local function raise_fence(key, new_key)
  if redis.call('EXISTS', key) == 1 then
    redis.call('RENAME', key, new_key)
  end
  redis.call('SET', key, FENCE)
end
