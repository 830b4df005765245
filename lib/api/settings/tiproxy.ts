import type { GoNanoseconds, Integer, Unsigned } from './values';

/**
 * TiProxy's settings, from its release v1.0 to v1.3.
 * @schema
 */
export type TiproxyConfig = {
  workdir?: string;
  /** @since 1.3.1 */
  'enable-traffic-replay'?: boolean;
  /** Where this TiProxy runs, such as its `zone`. @since 1.1.0 */
  labels?: Record<string, string>;
  proxy?: {
    addr?: string;
    /** @since 1.1.0 */
    'advertise-addr'?: string;
    'pd-addrs'?: string;
    /** 0 is no limit. */
    'max-connections'?: Unsigned;
    /** In bytes, from 1 KiB to 16 MiB. 0 is the default. @maximum 16777216 */
    'conn-buffer-size'?: Integer;
    /** `'v2'` takes each client's address from the load balancer's PROXY header. */
    'proxy-protocol'?: 'v2' | '';
    /** The seconds for which a stopping TiProxy still takes connections, while it reports itself unhealthy. */
    'graceful-wait-before-shutdown'?: Integer;
    /** The seconds that it then waits for transactions to end. */
    'graceful-close-conn-timeout'?: Integer;
    'frontend-keepalive'?: TiproxyKeepalive;
    'backend-healthy-keepalive'?: TiproxyKeepalive;
    'backend-unhealthy-keepalive'?: TiproxyKeepalive;
    /** @until 0.2.0 @successor security.require-backend-tls */
    'require-backend-tls'?: boolean;
    /** @until 0.2.0 */
    'server-version'?: string;
  };
  api?: { addr?: string; 'proxy-protocol'?: string };
  /** @since 1.1.0 */
  balance?: {
    /** What decides which TiDB gets a connection. */
    policy?: 'resource' | 'location' | 'connection' | '';
    'label-name'?: string;
  };
  /** @since 1.2.0 */
  ha?: {
    /** With the length of its prefix, such as `'10.0.1.10/24'`. */
    'virtual-ip'?: string;
    interface?: string;
  };
  /** @until 1.3.2 */
  advance?: { 'ignore-wrong-namespace'?: boolean };
  /** @until 0.2.0 */
  metrics?: { 'metrics-addr'?: string; 'metrics-interval'?: Unsigned };
  log?: {
    /** @anyCase */
    level?: 'debug' | 'info' | 'warn' | 'error' | 'dpanic' | 'panic' | 'fatal' | '';
    /** @lenient */
    encoder?: 'tidb' | 'json' | 'console' | '';
    'log-file'?: { filename?: string; 'max-size'?: Integer; 'max-days'?: Integer; 'max-backups'?: Integer };
  };
  security?: {
    /** Refuses a TiDB that does not offer TLS. */
    'require-backend-tls'?: boolean;
    'server-tls'?: TiproxyTls;
    'server-http-tls'?: TiproxyTls;
    'cluster-tls'?: TiproxyTls;
    'sql-tls'?: TiproxyTls;
    /** @until 0.2.0 */
    'peer-tls'?: TiproxyTls;
  };
};

type TiproxyKeepalive = {
  enabled?: boolean;
  idle?: GoNanoseconds;
  cnt?: Integer;
  intvl?: GoNanoseconds;
  timeout?: GoNanoseconds;
};

type TiproxyTls = {
  ca?: string;
  cert?: string;
  key?: string;
  'skip-ca'?: boolean;
  'min-tls-version'?: string;
  'auto-certs'?: boolean;
  'rsa-key-size'?: Integer;
  'autocert-expire-duration'?: string;
  /** @since 26.3.0 */
  'cert-allowed-cn'?: readonly string[];
};
