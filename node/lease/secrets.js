"use strict";
// Keeps passwords out of messages.

const { builtin } = require("../builtin.js");

const { unescape } = builtin("querystring");

/**
 * @param {unknown} url
 * @returns {string[]} its passwords, as written and decoded
 */
function secretsOfUrl(url) {
  const found = String(url).matchAll(/\/\/[^:/]*:(.*)@|[?&]\w*password\w*=([^&]*)/gis);
  return [...found].map((match) => match[1] ?? match[2]).flatMap((text) => [text, unescape(text)]);
}

/** @param {Record<string, unknown>} settings of a pool */
function secretsOfSettings({ connectionString, password }) {
  return [...secretsOfUrl(connectionString), ...(typeof password === "string" ? [password] : [])];
}

/**
 * Only this text is kept of a driver's error, whose other properties may hold the settings.
 * @param {any} error
 * @param {string[]} secrets
 */
function describeSafely(error, secrets) {
  // A host with several addresses fails with an AggregateError, which has no message.
  const told = [error?.message, error?.errors?.[0]?.message, error?.code, error];
  const text = told.find((part) => part && typeof part === "string") ?? "an unknown error";
  return secrets
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "***"), text)
    .replace(/(:\/\/[^:/\s]*:).*@/s, "$1***@")
    .replace(/(password["']?\s*=\s*|password["']\s*:\s*).*/is, "$1***");
}

module.exports = { describeSafely, secretsOfSettings, secretsOfUrl };
