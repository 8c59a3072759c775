# frozen_string_literal: true

module Sortid
  # What Scheme and Id share: a copy is the object itself, and Marshal keeps a version and text.
  module Immutable
    def self.pack(version, *parts)
      [version, *parts].join("\0").b
    end

    # +sizes+ gives the number of parts in each known version.
    def self.unpack(data, sizes)
      version, *parts = data.split("\0", -1)
      return parts if sizes.any? { |known, size| version == known.to_s && parts.size == size }

      raise TypeError, "this version of sortid cannot load Marshal format #{version.inspect}"
    end

    def dup = self

    def clone(freeze: true)
      raise ArgumentError, "can't unfreeze #{self.class}" if freeze == false

      self
    end
  end
end
