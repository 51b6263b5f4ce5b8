export interface Finding {
  /** Stable: users' `doctor.ignore` entries and scripts name it. */
  id: string;
  severity: 'error' | 'warning' | 'info';
  /** What is wrong, and what it costs the user. */
  message: string;
  fix?: string;
  /** An absolute path. Reporters shorten it. */
  file?: string;
  line?: number;
  hook?: string;
}
